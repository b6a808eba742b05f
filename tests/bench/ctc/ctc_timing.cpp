#include "tests/bench/ctc/ctc_timing.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace crnn::ctc::bench {
namespace {

constexpr int kTurns = 9;
constexpr double kSecondsPerTurn = 0.05;

double seconds_per_call(const Work& work, const Work& finish, int calls) {
  finish();
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) work();
  finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

}  // namespace

std::vector<double> time_in_turns(const std::vector<Work>& contenders, const Work& finish) {
  std::vector<int> calls;
  for (const Work& work : contenders) {
    work();  // The first call loads code and fills the allocator.
    const double estimate = seconds_per_call(work, finish, 1);
    calls.push_back(static_cast<int>(std::ceil(kSecondsPerTurn / estimate)));
  }
  std::vector<std::vector<double>> turns(contenders.size());
  for (int turn = 0; turn < kTurns; ++turn) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      turns[i].push_back(seconds_per_call(contenders[i], finish, calls[i]));
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& seconds : turns) {
    std::ranges::sort(seconds);
    medians.push_back(seconds[kTurns / 2]);
  }
  return medians;
}

}  // namespace crnn::ctc::bench
