#pragma once

#include <cstdint>
#include <functional>

namespace crnn::model::kernels {

/// These networks are too small to keep more threads than this busy.
inline constexpr int kMostUsefulThreads = 16;

/// The number of processors that this process may use.
int available_processors();

/// Runs `work` on this thread and up to `count - 1` others, and waits for all.
using Launcher = void (*)(int count, const std::function<void()>& work);

/// The default Launcher. It starts new threads and joins them all, so the process may fork
/// afterwards.
void launch_threads(int count, const std::function<void()>& work);

/// Runs tasks in parallel. These networks' tensors are so small that threads mostly wait if they
/// split one operation, so each thread takes whole tasks: a line, an LSTM direction, a matrix.
class Threads {
 public:
  explicit Threads(int count = 1, Launcher launch = launch_threads)
      : count_(count), launch_(launch) {}

  /// The number of threads that `run` would use, which is 1 inside a task.
  int available() const;

  /// Calls `task(i)` for each i below `tasks`, waits for all, and rethrows any exception. If there
  /// is only one task, it runs on the calling thread and may itself use the threads.
  void run(std::int64_t tasks, const std::function<void(std::int64_t)>& task) const;

 private:
  int count_;
  Launcher launch_;
};

}  // namespace crnn::model::kernels
