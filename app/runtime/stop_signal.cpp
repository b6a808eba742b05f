#include "app/runtime/stop_signal.h"

#include <atomic>
#include <csignal>

namespace crnn::app {
namespace {

// A handler can reach nothing but a global.
std::atomic<int> caught = 0;

extern "C" void remember(int signal) {
  caught = signal;
}

}  // namespace

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = remember;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

int stop_signal() {
  return caught;
}

}  // namespace crnn::app
