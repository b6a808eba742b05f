// The Lane of ctc/cuda/lane.h on the CPU.
#pragma once

#include <array>
#include <cstring>
#include <stdexcept>
#include <string>

#include "ctc/cuda/lane.h"
#include "tests/ctc/emulator/scheduler.h"

namespace crnn::ctc::testing {

// Where a fixed number of lanes wait for each other.
class Gate {
 public:
  // The lanes see each other's earlier writes afterwards, as with __syncthreads().
  void pass_in_order(Scheduler& scheduler, int lanes) {
    pass<std::memory_order_acq_rel, std::memory_order_release, std::memory_order_acquire>(scheduler,
                                                                                          lanes);
  }

  // The fences make the processor deliver the shuffled values. ThreadSanitizer ignores fences, so
  // it sees no ordering here, which is what the GPU promises.
  void pass_unordered(Scheduler& scheduler, int lanes) {
    std::atomic_thread_fence(std::memory_order_release);
    pass<kRelaxed, kRelaxed, kRelaxed>(scheduler, lanes);
    std::atomic_thread_fence(std::memory_order_acquire);
  }

 private:
  static constexpr std::memory_order kRelaxed = std::memory_order_relaxed;

  template <std::memory_order Arrive, std::memory_order Open, std::memory_order Leave>
  void pass(Scheduler& scheduler, int lanes) {
    const std::uint32_t round = round_.load(kRelaxed);
    if (arrived_.fetch_add(1, Arrive) + 1 < lanes) {
      scheduler.wait_while(round_, round);
      static_cast<void>(round_.load(Leave));
      return;
    }
    arrived_.store(0, kRelaxed);
    std::atomic_thread_fence(std::memory_order_acq_rel);
    round_.store(round + 1, Open);
    scheduler.wake(round_);
  }

  std::atomic<int> arrived_ = 0;
  std::atomic<std::uint32_t> round_ = 0;
};

struct EmulatedBlock {
  cuda::SharedMemory shared{};
  Gate barrier;
  Gate between_blocks;  // Apart from `barrier`, so that a lane that left early cannot pass for it.
  std::array<Gate, cuda::kMaxWarps> warps;
  // Two sets, as a lane may start the next shuffle while others still read this one.
  std::atomic<std::uint64_t> shuffled[2][cuda::kMaxThreads] = {};
};

class EmulatedLane {
 public:
  EmulatedLane(Scheduler& scheduler, EmulatedBlock& state, std::int64_t block, int thread,
               int threads)
      : scheduler_(scheduler), state_(state), block_(block), thread_(thread), threads_(threads) {}

  std::int64_t block() const { return block_; }
  int thread() const { return thread_; }
  int threads() const { return threads_; }
  cuda::SharedMemory& shared() { return state_.shared; }
  void barrier() { state_.barrier.pass_in_order(scheduler_, threads_); }

  template <class T>
  T shuffle(T value, int source) {
    std::atomic<std::uint64_t>* slots = state_.shuffled[shuffles_++ % 2];
    const int warp = thread_ / cuda::kWarp;
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    slots[thread_].store(bits, std::memory_order_relaxed);
    state_.warps[warp].pass_unordered(scheduler_, cuda::kWarp);
    bits = slots[warp * cuda::kWarp + source].load(std::memory_order_relaxed);
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }

 private:
  Scheduler& scheduler_;
  EmulatedBlock& state_;
  std::int64_t block_;
  int thread_;
  int threads_;
  unsigned shuffles_ = 0;
};

// Runs the blocks one after another, in the order asked for: a GPU promises none.
struct EmulatedLaunch {
  Scheduler& scheduler;
  bool last_block_first = false;

  template <class Kernel>
  void operator()(const Kernel& kernel, std::int64_t blocks, int threads) const {
    if (threads <= 0 || threads > cuda::kMaxThreads || threads % cuda::kWarp != 0) {
      throw std::runtime_error("a block cannot have " + std::to_string(threads) + " threads");
    }
    EmulatedBlock state;
    scheduler.run(threads, [&](int thread) {
      for (std::int64_t i = 0; i < blocks; ++i) {
        if (thread == 0) std::memset(&state.shared, 0xFF, sizeof state.shared);  // NaN
        state.between_blocks.pass_in_order(scheduler, threads);
        EmulatedLane lane(scheduler, state, last_block_first ? blocks - 1 - i : i, thread, threads);
        kernel(lane);
        state.between_blocks.pass_in_order(scheduler, threads);
      }
    });
  }
};

}  // namespace crnn::ctc::testing
