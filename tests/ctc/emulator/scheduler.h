#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>

namespace crnn::ctc::testing {

// Runs the lanes of a block side by side. Waiting and waking do not order memory.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  // Calls body(0) to body(lanes - 1). Throws std::runtime_error if they wait for ever.
  virtual void run(int lanes, const std::function<void(int)>& body) = 0;
  virtual void wait_while(const std::atomic<std::uint32_t>& word, std::uint32_t value) = 0;
  virtual void wake(const std::atomic<std::uint32_t>& word) = 0;
};

// Fast and repeatable, for numbers.
std::unique_ptr<Scheduler> make_fiber_scheduler();

// A thread per lane, for the sanitizers.
std::unique_ptr<Scheduler> make_thread_scheduler();

}  // namespace crnn::ctc::testing
