#pragma once

#include <cstdint>
#include <functional>

namespace crnn::model::kernels {

/// These networks are too small to keep more busy.
inline constexpr int kMostUsefulThreads = 16;

/// Those that this process may use.
int available_processors();

/// Runs `work` on this thread and up to `count - 1` others, and waits for all.
using Launcher = void (*)(int count, const std::function<void()>& work);

/// Starts threads of its own. None is left afterwards, so a process may fork.
void launch_threads(int count, const std::function<void()>& work);

/// A number of threads. These networks' tensors are so small that threads which share one operation
/// mostly wait, so each takes whole tasks: a line, a direction, a matrix.
class Threads {
 public:
  explicit Threads(int count = 1, Launcher launch = launch_threads)
      : count_(count), launch_(launch) {}

  /// How many `run` would use: 1 inside a task.
  int available() const;

  /// Calls `task(i)` for each i below `tasks`, waits for all, and passes on an exception. A task
  /// that is alone runs on the calling thread, and may use the threads itself.
  void run(std::int64_t tasks, const std::function<void(std::int64_t)>& task) const;

 private:
  int count_;
  Launcher launch_;
};

}  // namespace crnn::model::kernels
