#include "model/device/compute.h"

#include <algorithm>
#include <cstdlib>
#include <thread>

#include <malloc.h>

#include "model/kernels/threads.h"

namespace crnn::model {

int available_threads() {
  return kernels::available_processors();
}

int usable_threads(std::optional<int> asked, const Log& log) {
  // Threads that spin while they wait make almost no progress if they far outnumber the cores.
  const int most = std::max(8, 2 * available_threads());
  if (asked > most) {
    log.warn("{} threads are far more than the {} processors here, so {} are used", *asked,
             available_threads(), most);
  }
  return std::min(asked.value_or(available_threads()), most);
}

int choose_threads(const ComputeOptions& options, const Ranks& ranks, int usual, const Log& log) {
  if (options.threads) return usable_threads(options.threads, log);
  const int per_rank = static_cast<int>(std::thread::hardware_concurrency()) / ranks.local_size();
  return std::clamp(std::min({usual, available_threads(), per_rank}), 1,
                    kernels::kMostUsefulThreads);
}

Compute start_cpu(const ComputeOptions& options, std::shared_ptr<Ranks> ranks, const Log& log) {
  // Cluster schedulers set this variable, and LibTorch obeys it too.
  const char* stated = std::getenv("OMP_NUM_THREADS");
  const long limit = stated == nullptr ? 0 : std::strtol(stated, nullptr, 10);
  const int usual = static_cast<int>(limit > 0 ? std::min<long>(limit, available_threads())
                                               : available_threads());
  keep_freed_memory();
  return {.threads = choose_threads(options, *ranks, usual, log), .ranks = std::move(ranks)};
}

void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
}

}  // namespace crnn::model
