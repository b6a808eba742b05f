// One suite over every back end.
#include <algorithm>
#include <iostream>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "tests/ctc/cpu_backend.h"
#include "tests/ctc/emulator/backend.h"
#include "tests/ctc/support/cases.h"
#include "tests/ctc/support/check.h"
#include "tests/ctc/support/far_rows.h"
#include "tests/ctc/support/gpu_backend.h"
#include "tests/ctc/support/reference.h"

namespace crnn::ctc::testing {
namespace {

std::string why_gpu_is_absent() {
#ifdef CRNN_CTC_CUDA
  return why_no_gpu();
#else
  return "built with CRNN_CUDA=OFF";
#endif
}

std::vector<std::string> backend_names() {
  std::vector<std::string> names = cpu::instruction_sets();
  names.insert(names.end(), {"emulated_cuda", "gpu", "gpu_graph"});
  return names;
}

std::unique_ptr<Backend> make_backend(const std::string& name) {
#ifdef CRNN_CTC_CUDA
  if (name.starts_with("gpu")) return make_gpu_backend(name == "gpu_graph");
#endif
  if (name == "emulated_cuda") {
    return make_emulated_backend(make_fiber_scheduler(), Emulation::as_on_gpu);
  }
  return std::make_unique<CpuBackend>(name, 2);
}

std::int64_t pick(std::int64_t low, std::int64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

Case arbitrary_case(std::int64_t max_frames, std::int64_t max_classes) {
  const std::int64_t frames = pick(0, max_frames);
  const std::int64_t classes = pick(2, max_classes);
  const std::int64_t blank = pick(0, classes - 1);
  const auto seed = static_cast<unsigned>(pick(0, 1 << 20));
  std::vector<Target> targets(pick(1, 3));
  std::vector<std::int64_t> input_lengths;
  for (Target& target : targets) {
    input_lengths.push_back(pick(frames / 3, frames));
    target = random_target(pick(0, input_lengths.back() + 1), classes, seed + input_lengths.size());
    for (std::int64_t& label : target) label = (label + blank) % classes;
  }
  Case input = make_case(frames, classes, targets, static_cast<float>(pick(0, 8)), seed);
  input.input_lengths = input_lengths;
  input.blank = blank;
  for (float& upstream : input.upstream) upstream = static_cast<float>(pick(-4, 8)) / 4;
  input.type = static_cast<Scalar>(pick(0, 2));
  input.reduction = static_cast<Reduction>(pick(0, 2));
  input.zero_infinity = pick(0, 1) == 1;
  input.layout = {pick(0, 1) == 1, pick(0, 1) == 1, pick(0, 1) == 1, pick(0, 2)};
  return input;
}

class EveryBackend : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam().starts_with("gpu") && !why_gpu_is_absent().empty()) {
      GTEST_SKIP() << why_gpu_is_absent();
    }
  }

  static std::unique_ptr<Backend> backend() { return make_backend(GetParam()); }

  static void expect_cases_pass(Size size) {
    int count = 0;
    for (const NamedCase& named : all_cases()) {
      if (named.size != size) continue;
      const Verdict verdict = check(*backend(), named.make());
      EXPECT_EQ(verdict.failure, "") << "in case " << named.name;
      if (named.name.starts_with("kind_")) {
        std::cout << GetParam() << ' ' << named.name << ": " << verdict.summary() << '\n';
      }
      ++count;
    }
    EXPECT_GT(count, 0);
  }
};

TEST_P(EveryBackend, PassesSmallCases) {
  expect_cases_pass(Size::small);
}

TEST_P(EveryBackend, PassesMediumCases) {
  expect_cases_pass(Size::medium);
}

TEST_P(EveryBackend, PassesLargeCases) {
  expect_cases_pass(Size::large);
}

TEST_P(EveryBackend, GivesTheKnownGradient) {
  Case input = make_case(2, 5, {{1, 2}});
  input.logits = {0.1F, 0.6F, 0.1F, 0.1F, 0.1F, 0.1F, 0.1F, 0.6F, 0.1F, 0.1F};
  const Result result = run(*backend(), input);
  for (std::int64_t i = 0; i < 10; ++i) {
    EXPECT_NEAR(result.gradient.at(i), i == 1 || i == 7 ? -0.7081 : 0.1770, 1e-4) << i;
  }
}

TEST_P(EveryBackend, GivesTheSameBitsInEveryLayout) {
  EXPECT_EQ(check_same_bits(*backend(), repetitive_batch()).failure, "");
}

TEST_P(EveryBackend, GivesTheSameBitsAtEveryAlignment) {
  for (const NamedCase& named : wide_row_cases()) {
    EXPECT_EQ(check_same_bits(*backend(), named.make()).failure, "") << "in case " << named.name;
  }
}

TEST_P(EveryBackend, ReachesBeyond32BitOffsets) {
  EXPECT_EQ(check_far_rows(*backend()).failure, "");
}

TEST_P(EveryBackend, GivesASampleTheSameBitsAloneAsInABatch) {
  Case batch = repetitive_batch();
  batch.reduction = Reduction::none;
  Case alone = make_case(batch.input_lengths[1], batch.classes, {batch.targets[1]});
  for (std::int64_t t = 0; t < alone.frames; ++t) {
    std::copy_n(&batch.logit(t, 1, 0), batch.classes, &alone.logit(t, 0, 0));
  }
  const Result among_others = run(*backend(), batch);
  const Result by_itself = run(*backend(), alone);
  EXPECT_EQ(by_itself.losses[0], among_others.losses[1]);
  for (std::int64_t t = 0; t < alone.frames; ++t) {
    for (std::int64_t c = 0; c < alone.classes; ++c) {
      ASSERT_EQ(by_itself.gradient[alone.index(t, 0, c)],
                among_others.gradient[batch.index(t, 1, c)]);
    }
  }
}

TEST_P(EveryBackend, MatchesTheSumOverAllPaths) {
  EXPECT_TRUE(rc::check([] {
    const Case input = arbitrary_case(6, 4);
    RC_ASSERT(compare(input, run(*backend(), input), brute_force(input)).failure == std::string());
  }));
}

TEST_P(EveryBackend, MatchesTheReferenceOnArbitraryInput) {
  EXPECT_TRUE(rc::check(
      [] { RC_ASSERT(check(*backend(), arbitrary_case(70, 50)).failure == std::string()); }));
}

INSTANTIATE_TEST_SUITE_P(Ctc, EveryBackend, ::testing::ValuesIn(backend_names()),
                         [](const auto& test) { return test.param; });

TEST(CtcCpu, ThreadsDoNotChangeTheBits) {
  CpuBackend alone("", 1);
  CpuBackend several("", 3);
  const Result expected = run(alone, repetitive_batch());
  const Result actual = run(several, repetitive_batch());
  EXPECT_EQ(actual.losses, expected.losses);
  EXPECT_EQ(actual.gradient, expected.gradient);
}

TEST(CtcCpu, RefusesAnUnknownInstructionSet) {
  CpuBackend backend("MMX", 1);
  Case input = ragged_batch();
  input.refusal = "instruction set 'MMX' is not available";
  EXPECT_EQ(check(backend, input).failure, "");
}

TEST(CtcGpu, RefusesHostLengths) {
  if (!why_gpu_is_absent().empty()) GTEST_SKIP() << why_gpu_is_absent();
#ifdef CRNN_CTC_CUDA
  EXPECT_EQ(check_host_lengths_are_refused().failure, "");
#endif
}

}  // namespace
}  // namespace crnn::ctc::testing
