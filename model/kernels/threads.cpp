#include "model/kernels/threads.h"

#include <atomic>
#include <exception>

namespace crnn::model::kernels {
namespace {

thread_local bool inside_task = false;

}  // namespace

int Threads::available() const {
  return inside_task ? 1 : count_;
}

void Threads::run(std::int64_t tasks, const std::function<void(std::int64_t)>& task) const {
  if (tasks <= 1 || available() == 1) {
    for (std::int64_t i = 0; i < tasks; ++i) task(i);
    return;
  }
  std::atomic<std::int64_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
#pragma omp parallel num_threads(count_)
  {
    inside_task = true;
    try {
      for (std::int64_t i = next++; i < tasks; i = next++) task(i);
    } catch (...) {
      if (!failed.test_and_set()) failure = std::current_exception();
    }
    inside_task = false;
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace crnn::model::kernels
