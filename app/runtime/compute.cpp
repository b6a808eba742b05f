#include "app/runtime/compute.h"

#include <algorithm>
#include <thread>
#include <unordered_set>

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <sched.h>
#include <spdlog/spdlog.h>

#include "app/runtime/card.h"
#include "app/runtime/doctor/facts.h"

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
  // Every step frees and allocates the same large buffers. Handing them back to the kernel each
  // time costs a third of the speed in page faults.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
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

int available_threads() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

int usable_threads(std::optional<int> asked) {
  // Threads that wait for each other by spinning come to a halt when few of them can run at once.
  const int most = std::max(8, 2 * available_threads());
  if (asked > most) {
    spdlog::warn("{} threads are far more than the {} processors here, so {} are used", *asked,
                 available_threads(), most);
  }
  return std::min(asked.value_or(available_threads()), most);
}

Compute start_compute(const ComputeConfig& config, std::shared_ptr<Ranks> ranks) {
  if (config.device != "cpu" && has_cuda_driver()) load_cuda_libtorch();
  // These networks are too small to keep more threads than this busy.
  constexpr int kMaxUsefulThreads = 16;
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks->local_size();
  const int threads =
      config.threads ? usable_threads(config.threads)
                     : std::clamp(std::min({at::get_num_threads(), available_threads(), share}), 1,
                                  kMaxUsefulThreads);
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
