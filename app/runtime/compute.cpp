#include "app/runtime/compute.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <unordered_set>

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <sched.h>
#include <spdlog/spdlog.h>
#ifdef CRNN_CUDA
#include <cuda_runtime_api.h>
#endif

#include "data/io/input_error.h"

namespace crnn {
namespace {

struct Card {
  std::string name;
  int generation;  ///< The major compute capability.
};

struct Cards {
  std::vector<Card> cards;
  std::string why_none;
};

Cards find_cards() {
#ifdef CRNN_CUDA
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  Cards found{{}, std::string("CUDA finds no usable card: ") + cudaGetErrorString(status)};
  for (int i = 0; status == cudaSuccess && i < count; ++i) {
    cudaDeviceProp properties{};
    cudaGetDeviceProperties(&properties, i);
    found.cards.push_back({properties.name, properties.major});
  }
  return found;
#else
  return {{}, "this build has no CUDA support"};
#endif
}

/// Without these instructions bf16 is emulated, and slower than fp32.
bool processor_has_bf16() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512bf16") != 0;
#else
  return false;
#endif
}

/// Unset for the CPU.
std::optional<std::size_t> card_asked_for(const std::string& device) {
  if (device == "cpu") return std::nullopt;
  if (device == "auto" || device == "cuda") return 0;
  std::size_t index = 0;
  const char* end = device.data() + device.size();
  if (device.starts_with("cuda:")) {
    const auto parsed = std::from_chars(device.data() + 5, end, index);
    if (parsed.ec == std::errc() && parsed.ptr == end) return index;
  }
  throw InputError(std::format("the device is '{}'", device),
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
  static WarningsToLog handler;
  c10::WarningUtils::set_warning_handler(&handler);
}

}  // namespace

int available_threads() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

Compute start_compute(const ComputeConfig& config) {
  // These networks are too small to keep more threads than this busy.
  constexpr int kMaxUsefulThreads = 16;
  Compute compute;
  compute.threads = config.threads.value_or(
      std::min({at::get_num_threads(), available_threads(), kMaxUsefulThreads}));
  compute.precision = processor_has_bf16() ? Precision::bf16 : Precision::fp32;
  tune_process(compute.threads);

  if (const auto index = card_asked_for(config.device)) {
    const auto [cards, why_none] = find_cards();
    if (*index < cards.size()) {
      const Card& card = cards[*index];
      compute.device = std::format("cuda:{}", *index);
      compute.precision = card.generation >= 8   ? Precision::bf16
                          : card.generation == 7 ? Precision::fp16
                                                 : Precision::fp32;
      spdlog::info("using {}, {}", compute.device, card.name);
    } else if (config.device == "auto") {
      spdlog::info("using the CPU, since {}", why_none);
    } else if (cards.empty()) {
      throw InputError(std::format("the device is {}, but {}", config.device, why_none),
                       "choose the device cpu, or check nvidia-smi and run scripts/setup.sh again");
    } else {
      throw InputError(std::format("the device is {}, but the last card is cuda:{}", config.device,
                                   cards.size() - 1));
    }
  }
  compute.precision = config.precision.value_or(compute.precision);
  return compute;
}

}  // namespace crnn
