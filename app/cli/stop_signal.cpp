#include "app/cli/stop_signal.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

namespace crnn::app {
namespace {

// These are globals because a signal handler can reach nothing else.
std::atomic<int> caught = 0;

std::atomic<std::chrono::steady_clock::rep> caught_at = 0;

extern "C" void remember(int signal) {
  using Duration = std::chrono::steady_clock::duration;
  const Duration now = std::chrono::steady_clock::now().time_since_epoch();
  if (caught == 0) {
    caught_at = now.count();
    caught = signal;
  } else if (signal == SIGINT && now - Duration(caught_at) > std::chrono::seconds(1)) {
    std::_Exit(128 + SIGINT);
  }
}

}  // namespace

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = remember;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

int stop_signal() {
  return caught;
}

data::OnProgress stoppable(data::OnProgress progress) {
  catch_stop_signals();
  return [progress = std::move(progress)](std::size_t done, std::size_t total) {
    if (caught != 0) throw Stopped();
    if (progress) progress(done, total);
  };
}

}  // namespace crnn::app
