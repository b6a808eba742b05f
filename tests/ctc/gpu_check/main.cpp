// Runs every CTC case on the GPU, directly and through a CUDA graph.
// With --quick it leaves out what would take too long under compute-sanitizer.
#include <cstdio>
#include <exception>
#include <string_view>

#include "tests/ctc/support/cases.h"
#include "tests/ctc/support/far_rows.h"
#include "tests/ctc/support/gpu_backend.h"

namespace crnn::ctc::testing {
namespace {

constexpr int kNoGpu = 77;  // The customary exit code of a skipped test.

int check_gpu(bool quick) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) {
    std::printf("%s\n", reason.c_str());
    return kNoGpu;
  }
  int checks = 0;
  int failures = 0;
  const auto report = [&](const std::string& name, const Verdict& verdict) {
    const bool passed = verdict.failure.empty();
    std::printf("%-6s %-44s %s\n", passed ? "ok" : "FAILED", name.c_str(),
                (passed ? verdict.summary() : verdict.failure).c_str());
    std::fflush(stdout);
    ++checks;
    if (!passed) ++failures;
  };
  for (const NamedCase& named : all_cases()) {
    if (quick && (named.size == Size::large || named.name.starts_with("kind_"))) continue;
    const Case input = named.make();
    report(named.name, check(*make_gpu_backend(false), input));
    if (!quick) report(named.name + " (graph)", check(*make_gpu_backend(true), input));
  }
  report("same_bits", check_same_bits(*make_gpu_backend(false), repetitive_batch()));
  if (!quick) {
    for (const NamedCase& named : wide_row_cases()) {
      report(named.name + " (same bits)", check_same_bits(*make_gpu_backend(false), named.make()));
    }
    report("far_rows", check_far_rows(*make_gpu_backend(false)));
  }
  report("host_lengths", check_host_lengths_are_refused());
  std::printf("%d of %d checks passed on %s\n", checks - failures, checks, gpu_name().c_str());
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace crnn::ctc::testing

int main(int argc, char** argv) try {
  return crnn::ctc::testing::check_gpu(argc > 1 && std::string_view(argv[1]) == "--quick");
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
