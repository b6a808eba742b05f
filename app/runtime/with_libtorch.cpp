#include <unordered_set>

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <spdlog/spdlog.h>

#include "app/runtime/card.h"
#include "app/runtime/doctor/facts.h"
#include "app/runtime/libtorch.h"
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
  // Training batches come in few widths, so that timing cuDNN's kernels for each one pays.
  at::globalContext().setBenchmarkCuDNN(true);
  static WarningsToLog handler;
  c10::WarningUtils::set_warning_handler(&handler);
}

}  // namespace

std::string message_of(const std::exception& error) {
  const auto* from_libtorch = dynamic_cast<const c10::Error*>(&error);
  if (from_libtorch == nullptr) return error.what();
  return std::string("LibTorch: ") + from_libtorch->what_without_backtrace();
}

void ensure_program_for(const ComputeConfig& /*config*/) {}

model::Backend libtorch_backend(const model::Model& model, const std::string& device,
                                model::Precision precision) {
  return model::torch_backend(model, device, precision);
}

Compute start_compute(const ComputeConfig& config, std::shared_ptr<Ranks> ranks) {
  if (config.device != "cpu" && has_cuda_driver()) load_cuda_libtorch();
  const int threads = choose_threads(config, *ranks, at::get_num_threads());
  tune_process(threads);
  Compute compute{"cpu", model::Precision::fp32, threads, std::move(ranks)};
  if (config.device != "cpu") {
    if (const auto card = choose_card(config.device, *compute.ranks)) {
      compute.device = card->device;
      compute.precision = card->precision;
    }
  }
  compute.precision = config.precision.value_or(compute.precision);
  return compute;
}

}  // namespace crnn::app
