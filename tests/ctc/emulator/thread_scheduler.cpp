// Waits on a bare futex. The standard library's waits synchronise internally, and ThreadSanitizer
// would take that for an ordering that the GPU does not give.
#include <cerrno>
#include <climits>
#include <ctime>
#include <stdexcept>
#include <thread>
#include <vector>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/ctc/emulator/scheduler.h"

namespace crnn::ctc::testing {
namespace {

class ThreadScheduler : public Scheduler {
 public:
  void run(int lanes, const std::function<void(int)>& body) override {
    std::atomic<bool> timed_out = false;
    std::vector<std::thread> threads;
    threads.reserve(lanes);
    for (int lane = 0; lane < lanes; ++lane) {
      threads.emplace_back([&, lane] {
        try {
          body(lane);
        } catch (const TimedOut&) {
          timed_out = true;
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
    if (timed_out) throw std::runtime_error("a lane never came to a shuffle or barrier");
  }

  void wait_while(const std::atomic<std::uint32_t>& word, std::uint32_t value) override {
    const timespec patience{60, 0};
    while (word.load(std::memory_order_relaxed) == value) {
      if (syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, &patience) != 0 &&
          errno == ETIMEDOUT) {
        throw TimedOut();
      }
    }
  }

  void wake(const std::atomic<std::uint32_t>& word) override {
    syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
  }

 private:
  struct TimedOut : std::exception {};
};

}  // namespace

std::unique_ptr<Scheduler> make_thread_scheduler() {
  return std::make_unique<ThreadScheduler>();
}

}  // namespace crnn::ctc::testing
