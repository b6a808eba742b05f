// Runs the CPU kernels, and the CUDA kernels with a thread per lane, under whichever sanitizer this
// was built with. --planted-race and --planted-overrun run a fault instead, which it must report.
#include <cstdio>
#include <exception>
#include <string_view>

#include "tests/ctc/cpu_backend.h"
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

// The real kernels, told of one class more than the logits have. The portable ones, because
// AddressSanitizer does not see the masked load with which the others end a row.
void run_planted_overrun() {
  class Overrunning : public CpuBackend {
   public:
    Overrunning() : CpuBackend(cpu::instruction_sets().back(), 1) {}

    void compute(const Problem& problem, const Outputs& outputs,
                 const Gradients& gradients) override {
      Problem wider = problem;
      ++wider.classes;
      CpuBackend::compute(wider, outputs, gradients);
    }
  } backend;
  run(backend, make_case(2, 5, {{1}}));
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
    const auto run_on = [&](const std::string& name, const std::unique_ptr<Backend>& backend) {
      const std::string failure = check(*backend, named.make()).failure;
      std::printf("%s on %s: %s\n", named.name.c_str(), name.c_str(),
                  failure.empty() ? "ok" : failure.c_str());
      if (!failure.empty()) ++failures;
    };
    run_on("emulated CUDA", make_emulated_backend(make_thread_scheduler(), Emulation::stressed));
    for (const std::string& name : cpu::instruction_sets()) {
      run_on(name, std::make_unique<CpuBackend>(name, 3));
    }
  }
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace crnn::ctc::testing

int main(int argc, char** argv) try {
  const std::string_view option = argc > 1 ? argv[1] : "";
  if (option == "--planted-race") {
    crnn::ctc::testing::run_planted_race();
  } else if (option == "--planted-overrun") {
    crnn::ctc::testing::run_planted_overrun();
  } else {
    return crnn::ctc::testing::run_cases();
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
