#include "app/runtime/compute.h"

#include <algorithm>
#include <charconv>
#include <thread>
#include <unordered_set>

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <fmt/format.h>
#include <malloc.h>
#include <sched.h>
#include <spdlog/spdlog.h>

#include "app/doctor/diagnosis.h"
#include "app/doctor/self_test.h"
#include "data/io/input_error.h"

namespace crnn {
namespace {

/// `auto` and `cuda` give each rank of a machine a card of its own.
std::size_t card_asked_for(const std::string& device, const Facts& facts, const Ranks& ranks) {
  // A scheduler may show each rank its own card alone.
  if (device == "auto" || device == "cuda") return facts.cards.size() > 1 ? ranks.local_rank() : 0;
  std::size_t index = 0;
  const char* end = device.data() + device.size();
  if (device.starts_with("cuda:")) {
    const auto parsed = std::from_chars(device.data() + 5, end, index);
    if (parsed.ec == std::errc() && parsed.ptr == end) return index;
  }
  throw InputError(fmt::format("the device is '{}'", device),
                   "it must be auto, cpu, cuda or cuda:N");
}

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

std::optional<Finding> try_card(const Facts& facts, std::size_t index, const std::string& device) {
  if (auto finding = diagnose(facts, index)) return finding;
  for (const SelfTest& test : run_self_tests(device)) {
    if (!test.failure.empty()) return failed_self_test(device, test.name, test.failure);
  }
  return std::nullopt;
}

void move_to_card(Compute& compute, const std::string& asked) {
  const Facts facts = gather_facts();
  const std::size_t index = card_asked_for(asked, facts, *compute.ranks);
  const std::string device = fmt::format("cuda:{}", index);
  const std::optional<Finding> finding = try_card(facts, index, device);
  if (!finding) {
    const Card& card = facts.cards[index];
    compute.device = device;
    compute.precision = card.architecture >= 80   ? Precision::bf16
                        : card.architecture >= 70 ? Precision::fp16
                                                  : Precision::fp32;
    spdlog::info("using {}, {}, which passed its self-test", device, card.name);
  } else if (asked != "auto") {
    throw InputError(fmt::format("the device is {}, but {}", asked, finding->cause),
                     finding->remedy);
  } else if (finding->is_by_design()) {
    spdlog::info("using the CPU, since {}", finding->cause);
  } else {
    spdlog::warn("using the CPU, since {}\n  {}", finding->cause, finding->remedy);
  }
}

}  // namespace

int available_threads() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

Compute start_compute(const ComputeConfig& config, std::shared_ptr<Ranks> ranks) {
  if (config.device != "cpu" && has_cuda_driver()) load_cuda_libtorch();
  // These networks are too small to keep more threads than this busy.
  constexpr int kMaxUsefulThreads = 16;
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks->local_size();
  const int threads = config.threads.value_or(std::clamp(
      std::min({at::get_num_threads(), available_threads(), share}), 1, kMaxUsefulThreads));
  tune_process(threads);
  Compute compute{"cpu", Precision::fp32, threads, std::move(ranks)};
  if (config.device != "cpu") move_to_card(compute, config.device);
  compute.precision = config.precision.value_or(compute.precision);
  return compute;
}

}  // namespace crnn
