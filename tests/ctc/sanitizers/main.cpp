// Runs the CUDA kernels with a thread per lane, under whichever sanitizer this was built with.
// With --planted-race it runs a faulty kernel instead, which ThreadSanitizer must report.
#include <cstdio>
#include <exception>
#include <string_view>

#include "tests/ctc/emulator/backend.h"
#include "tests/ctc/emulator/lane.h"
#include "tests/ctc/support/cases.h"
#include "tests/ctc/support/check.h"

namespace crnn::ctc::testing {
namespace {

// The lanes do wait for each other at the shuffle, but only a barrier would order the memory.
void run_planted_race() {
  const auto kernel = [](EmulatedLane& lane) {
    if (lane.thread() == 0) lane.shared().partial[0] = 1;
    lane.shuffle(0.0F, 0);
    if (lane.thread() == 1) lane.shared().partial[1] = lane.shared().partial[0];
  };
  const auto scheduler = make_thread_scheduler();
  EmulatedLaunch{*scheduler}(kernel, 1, cuda::kWarp);
}

// With Emulation::stressed: two warps in every kernel, and three strips in the lattice.
Case three_strips() {
  Case input = make_case(140, 40, {random_target(129, 40)});
  input.layout.concatenated = true;
  input.reduction = Reduction::mean;
  return input;
}

int run_cases() {
  std::vector<NamedCase> cases = all_cases();
  cases.push_back({"three_strips", Size::small, three_strips});
  int failures = 0;
  for (const NamedCase& named : cases) {
    if (named.size != Size::small) continue;
    const auto backend = make_emulated_backend(make_thread_scheduler(), Emulation::stressed);
    const Verdict verdict = check(*backend, named.make());
    std::printf("%s: %s\n", named.name.c_str(),
                verdict.failure.empty() ? "ok" : verdict.failure.c_str());
    if (!verdict.failure.empty()) ++failures;
  }
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace crnn::ctc::testing

int main(int argc, char** argv) try {
  if (argc > 1 && std::string_view(argv[1]) == "--planted-race") {
    crnn::ctc::testing::run_planted_race();
    return 0;
  }
  return crnn::ctc::testing::run_cases();
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
