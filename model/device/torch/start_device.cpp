#include "model/device/torch/start_device.h"

#include <unordered_set>

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <fmt/format.h>

#include "data/system/input_error.h"
#include "model/backends/torch/backend.h"
#include "model/device/torch/choose_card.h"
#include "model/device/torch/diagnosis.h"
#include "model/device/torch/self_test.h"

namespace crnn::model {
namespace {

/// LibTorch's warnings come with C++ source locations and are not for the user to act on.
class WarningsToLog final : public c10::WarningHandler {
 public:
  Log log;

 private:
  void process(const c10::Warning& warning) override {
    if (seen_.insert(warning.msg()).second) log.debug("LibTorch: {}", warning.msg());
  }
  std::unordered_set<std::string> seen_;
};

void tune_process(int threads, const Log& log) {
  keep_freed_memory();
  // The gradients of a nearly trained network are full of denormals, which are very slow.
  at::Context::setFlushDenormal(true);
  at::set_num_threads(threads);
  // In TF32 a line's text would depend on its batch. The flag is global to the process, so it is
  // set once here, and not by the threads that run inference.
  at::globalContext().setAllowTF32CuDNN(false);
  static WarningsToLog handler;
  handler.log = log;
  c10::WarningUtils::set_warning_handler(&handler);
}

/// Tests the card in `compute.precision`, and goes back to fp32 for whatever fails in it.
void test_precision(Compute& compute, bool was_asked_for, const Log& log) {
  if (compute.precision == Precision::fp32) return;
  const auto name = data::name_of(compute.precision);
  const auto [convolution, lstm] = run_16_bit_self_tests(compute.device, compute.precision);
  if (!convolution.failure.empty()) {
    const Finding finding = failed_self_test(compute.device, convolution.name, convolution.failure);
    if (was_asked_for) {
      throw InputError(fmt::format("the precision is {}, but {}", name, finding.cause),
                       "set it to fp32");
    }
    log.warn("the network runs in fp32, which is slower, since {}", finding.cause);
    compute.precision = Precision::fp32;
  } else if (!lstm.failure.empty()) {
    log.warn("the LSTMs run in fp32, which is slower, since {}",
             failed_self_test(compute.device, lstm.name, lstm.failure).cause);
    compute.fp32_lstms = true;
  }
}

Backend open_backend(const Model& model, const Compute& compute, Precision precision) {
  return torch_backend(network_of(model.spec.architecture), model.weights, compute.device,
                       precision, compute.fp32_lstms);
}

}  // namespace

std::string message_without_backtrace(const std::exception& error) {
  const auto* from_libtorch = dynamic_cast<const c10::Error*>(&error);
  if (from_libtorch == nullptr) return error.what();
  return std::string("LibTorch: ") + from_libtorch->what_without_backtrace();
}

Compute start_libtorch(const ComputeOptions& options, std::shared_ptr<Ranks> ranks, Work work,
                       const Log& log) {
  if (options.device != "cpu" && has_cuda_driver()) load_cuda_libtorch();
  const int threads = choose_threads(options, *ranks, at::get_num_threads(), log);
  tune_process(threads, log);
  Compute compute{"cpu", options.precision.value_or(Precision::fp32), threads, std::move(ranks)};
  compute.libtorch_backend = open_backend;
  const auto card =
      options.device == "cpu" ? std::nullopt : choose_card(options.device, *compute.ranks, log);
  if (!card) return compute;
  compute.device = card->device;
  // With a GPU, the cores are needed by the data loader's threads. On the host LibTorch only copies
  // batches, and with several threads each copy would wait until all of them got a core.
  at::set_num_threads(1);
  if (work == Work::training) compute.precision = options.precision.value_or(card->precision);
  test_precision(compute, options.precision.has_value(), log);
  return compute;
}

}  // namespace crnn::model
