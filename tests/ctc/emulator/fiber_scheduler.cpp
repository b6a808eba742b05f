// Fibers start through ucontext but switch with _longjmp, since swapcontext makes a system call
// each time. The fortified _longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include <bit>
#include <csetjmp>
#include <stdexcept>
#include <vector>

#include <ucontext.h>

#include "tests/ctc/emulator/scheduler.h"

namespace crnn::ctc::testing {
namespace {

class FiberScheduler : public Scheduler {
 public:
  void run(int lanes, const std::function<void(int)>& body) override {
    body_ = &body;
    if (std::ssize(fibers_) < lanes) fibers_.resize(lanes);
    for (Fiber& fiber : fibers_) fiber.state = State::fresh;
    for (running_ = lanes; running_ > 0;) {
      progressed_ = false;
      for (current_ = 0; current_ < lanes; ++current_) resume(fibers_[current_]);
      if (!progressed_) throw std::runtime_error("a lane never came to a shuffle or barrier");
    }
  }

  void wait_while(const std::atomic<std::uint32_t>& word, std::uint32_t value) override {
    while (word.load(std::memory_order_relaxed) == value) suspend();
    progressed_ = true;
  }

  void wake(const std::atomic<std::uint32_t>& /*word*/) override { progressed_ = true; }

 private:
  static constexpr std::size_t kStackBytes = 64 << 10;

  enum class State { fresh, waiting, done };

  struct Fiber {
    State state = State::fresh;
    std::jmp_buf place{};
    std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(kStackBytes);
  };

  // makecontext passes only ints.
  struct Address {
    unsigned halves[sizeof(void*) / sizeof(unsigned)];
  };

  static void enter(unsigned first, unsigned second) {
    auto* self = std::bit_cast<FiberScheduler*>(Address{{first, second}});
    (*self->body_)(self->current_);
    self->fibers_[self->current_].state = State::done;
    self->progressed_ = true;
    --self->running_;
    _longjmp(self->home_, 1);
  }

  [[gnu::noinline]] void start(Fiber& fiber) {
    fiber.state = State::waiting;
    getcontext(&context_);
    context_.uc_stack.ss_sp = fiber.stack.get();
    context_.uc_stack.ss_size = kStackBytes;
    const auto address = std::bit_cast<Address>(this);
    makecontext(&context_, reinterpret_cast<void (*)()>(enter), 2, address.halves[0],
                address.halves[1]);
    setcontext(&context_);
  }

  [[gnu::noinline]] void resume(Fiber& fiber) {
    if (fiber.state == State::done || _setjmp(home_) != 0) return;
    if (fiber.state == State::fresh) start(fiber);
    _longjmp(fiber.place, 1);
  }

  [[gnu::noinline]] void suspend() {
    if (_setjmp(fibers_[current_].place) == 0) _longjmp(home_, 1);
  }

  const std::function<void(int)>* body_ = nullptr;
  std::vector<Fiber> fibers_;
  std::jmp_buf home_{};
  ucontext_t context_{};
  int current_ = 0;
  int running_ = 0;
  bool progressed_ = false;
};

}  // namespace

std::unique_ptr<Scheduler> make_fiber_scheduler() {
  return std::make_unique<FiberScheduler>();
}

}  // namespace crnn::ctc::testing
