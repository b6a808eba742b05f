#include "model/kernels/threads.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#include <sched.h>

namespace crnn::model::kernels {
namespace {

thread_local bool inside_task = false;

}  // namespace

int available_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void launch_threads(int count, const std::function<void()>& work) {
  std::vector<std::jthread> others;
  others.reserve(count - 1);
  try {
    for (int i = 1; i < count; ++i) others.emplace_back(work);
    // NOLINTNEXTLINE(bugprone-empty-catch): fewer threads do the same work.
  } catch (const std::system_error&) {
  }
  work();
}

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
  launch_(static_cast<int>(std::min<std::int64_t>(count_, tasks)), [&] {
    inside_task = true;
    try {
      for (std::int64_t i = next++; i < tasks; i = next++) task(i);
    } catch (...) {
      if (!failed.test_and_set()) failure = std::current_exception();
    }
    inside_task = false;
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace crnn::model::kernels
