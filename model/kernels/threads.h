#pragma once

#include <cstdint>
#include <functional>

namespace crnn::model::kernels {

/// A number of OpenMP's threads. These networks' tensors are so small that threads which share one
/// operation mostly wait, so each takes whole tasks: a line, a direction, a matrix.
class Threads {
 public:
  explicit Threads(int count = 1) : count_(count) {}

  /// How many `run` would use: 1 inside a task.
  int available() const;

  /// Calls `task(i)` for each i below `tasks`, waits for all, and passes on an exception. A task
  /// that is alone runs on the calling thread, and may use the threads itself.
  void run(std::int64_t tasks, const std::function<void(std::int64_t)>& task) const;

 private:
  int count_;
};

}  // namespace crnn::model::kernels
