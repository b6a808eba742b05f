#include "app/runtime/compute.h"

#include <algorithm>
#include <thread>

#include <malloc.h>
#include <spdlog/spdlog.h>

#include "model/kernels/threads.h"

namespace crnn::app {

int available_threads() {
  return model::kernels::available_processors();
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

int choose_threads(const ComputeConfig& config, const Ranks& ranks, int usual) {
  if (config.threads) return usable_threads(config.threads);
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks.local_size();
  return std::clamp(std::min({usual, available_threads(), share}), 1,
                    model::kernels::kMostUsefulThreads);
}

void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
}

}  // namespace crnn::app
