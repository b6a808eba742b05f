#include <unordered_set>

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/runtime/card.h"
#include "app/runtime/doctor/diagnosis.h"
#include "app/runtime/doctor/self_test.h"
#include "app/runtime/libtorch.h"
#include "data/base/input_error.h"
#include "model/backends/torch/backend.h"

namespace crnn::app {
namespace {

/// LibTorch's warnings come with C++ source locations and are not for the user to act on.
class WarningsToLog final : public c10::WarningHandler {
  void process(const c10::Warning& warning) override {
    if (seen_.insert(warning.msg()).second) spdlog::debug("LibTorch: {}", warning.msg());
  }
  std::unordered_set<std::string> seen_;
};

void tune_process(int threads) {
  keep_freed_memory();
  // The gradients of a nearly trained network are full of denormals, which are very slow.
  at::Context::setFlushDenormal(true);
  at::set_num_threads(threads);
  // In TF32 a line's text would depend on its batch. The flag is the whole process's, so it is set
  // here and not by the threads that read.
  at::globalContext().setAllowTF32CuDNN(false);
  static WarningsToLog handler;
  c10::WarningUtils::set_warning_handler(&handler);
}

/// Tests the card in `compute.precision`, and goes back to fp32 for whatever fails in it.
void test_precision(Compute& compute, bool was_asked_for) {
  if (compute.precision == model::Precision::fp32) return;
  const auto name = data::name_of(compute.precision);
  const auto [convolution, lstm] = run_16_bit_self_tests(compute.device, compute.precision);
  if (!convolution.failure.empty()) {
    const Finding finding = failed_self_test(compute.device, convolution.name, convolution.failure);
    if (was_asked_for) {
      throw InputError(fmt::format("the precision is {}, but {}", name, finding.cause),
                       "set it to fp32");
    }
    spdlog::warn("the network runs in fp32, which is slower, since {}", finding.cause);
    compute.precision = model::Precision::fp32;
  } else if (!lstm.failure.empty()) {
    spdlog::warn("the LSTMs run in fp32, which is slower, since {}",
                 failed_self_test(compute.device, lstm.name, lstm.failure).cause);
    compute.fp32_lstms = true;
  }
}

}  // namespace

std::string message_of(const std::exception& error) {
  const auto* from_libtorch = dynamic_cast<const c10::Error*>(&error);
  if (from_libtorch == nullptr) return error.what();
  return std::string("LibTorch: ") + from_libtorch->what_without_backtrace();
}

void ensure_program_for(const ComputeConfig& /*config*/) {}

model::Backend libtorch_backend(const model::Model& model, const Compute& compute,
                                model::Precision precision) {
  return model::torch_backend(model, compute.device, precision, compute.fp32_lstms);
}

Compute start_compute(const ComputeConfig& config, std::shared_ptr<Ranks> ranks, Work work) {
  if (config.device != "cpu" && has_cuda_driver()) load_cuda_libtorch();
  const int threads = choose_threads(config, *ranks, at::get_num_threads());
  tune_process(threads);
  Compute compute{"cpu", config.precision.value_or(model::Precision::fp32), threads,
                  std::move(ranks)};
  const auto card =
      config.device == "cpu" ? std::nullopt : choose_card(config.device, *compute.ranks);
  if (!card) return compute;
  compute.device = card->device;
  // The cores now belong to the threads that load lines. LibTorch only copies batches on the host,
  // and a team of its threads would wait at each copy for the last one to be given a core.
  at::set_num_threads(1);
  if (work == Work::training) compute.precision = config.precision.value_or(card->precision);
  test_precision(compute, config.precision.has_value());
  return compute;
}

}  // namespace crnn::app
