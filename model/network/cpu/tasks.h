#pragma once

#include <cstdint>
#include <functional>

namespace crnn::cpu {

/// Calls `task(i)` for each i below `count` on LibTorch's threads, each taking the next that is
/// left. LibTorch's operations inside a task stay on its thread, and record no gradient.
///
/// These networks' tensors are so small that threads which share one operation mostly wait.
void run_tasks(std::int64_t count, const std::function<void(std::int64_t)>& task);

/// How many threads `run_tasks` would use: 1 inside a task.
int task_threads();

}  // namespace crnn::cpu
