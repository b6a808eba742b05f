#include "model/network/cpu/tasks.h"

#include <algorithm>
#include <atomic>

#include <ATen/Parallel.h>
#include <c10/core/GradMode.h>

namespace crnn::cpu {

void run_tasks(std::int64_t count, const std::function<void(std::int64_t)>& task) {
  std::atomic<std::int64_t> next = 0;
  const auto take_tasks = [&](std::int64_t, std::int64_t) {
    const c10::NoGradGuard no_grad;
    for (std::int64_t i = next++; i < count; i = next++) task(i);
  };
  // A task that is alone may have the threads for itself.
  if (count == 1) return take_tasks(0, 1);
  at::parallel_for(0, std::min<std::int64_t>(count, task_threads()), 1, take_tasks);
}

int task_threads() {
  return at::in_parallel_region() ? 1 : at::get_num_threads();
}

}  // namespace crnn::cpu
