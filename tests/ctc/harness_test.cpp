// Tests of what the other tests rely on: the comparison, the emulator and the 16-bit conversions.
#include <cmath>

#include <gtest/gtest.h>

#include "ctc/cuda/elements.h"
#include "tests/ctc/emulator/backend.h"
#include "tests/ctc/emulator/lane.h"
#include "tests/ctc/support/cases.h"
#include "tests/ctc/support/check.h"
#include "tests/ctc/support/reference.h"

namespace crnn::ctc::testing {
namespace {

TEST(CtcComparison, CatchesNaNAndSmallErrors) {
  const Case input = ragged_batch();
  const Result right = reference(input);
  EXPECT_EQ(compare(input, right, right).failure, "");
  for (const double error : {static_cast<double>(kNaN), static_cast<double>(kInfinity), 1e-3}) {
    Result wrong = right;
    wrong.losses[0] += error;
    EXPECT_NE(compare(input, wrong, right).failure, "") << error;
    EXPECT_NE(compare(input, right, wrong).failure, "") << error;
    wrong = right;
    wrong.gradient[0] += error;
    EXPECT_NE(compare(input, wrong, right).failure, "") << error;
    EXPECT_NE(compare(input, right, wrong).failure, "") << error;
  }
  Result dirty_padding = right;
  dirty_padding.gradient[input.index(6, 1, 0)] = 1e-20;
  EXPECT_NE(compare(input, dirty_padding, right).failure, "");
}

TEST(CtcEmulator, CatchesALaneThatLeavesBeforeABarrier) {
  const auto scheduler = make_fiber_scheduler();
  const auto kernel = [](EmulatedLane& lane) {
    if (lane.thread() != 40) lane.barrier();
  };
  EXPECT_THROW(EmulatedLaunch{*scheduler}(kernel, 1, 64), std::runtime_error);
}

TEST(CtcEmulator, KernelsDependOnNeitherGeometryNorBlockOrder) {
  const auto backend = make_emulated_backend(make_fiber_scheduler(), Emulation::stressed);
  Case input = make_case(230, 70, {random_target(200, 70), random_target(64, 3), {}});
  input.input_lengths = {230, 150, 9};
  EXPECT_EQ(check(*backend, input).failure, "");
}

// Every value against the format's definition, and the rounding on either side of every tie.
template <class Element>
void expect_exact_conversions(int fraction_bits, int bias) {
  const int infinity = 0x7FFF >> fraction_bits << fraction_bits;
  const auto value_of = [&](int bits) {
    const int exponent = bits >> fraction_bits;
    const int fraction = bits - (exponent << fraction_bits);
    return std::ldexp(fraction + (exponent > 0 ? 1 << fraction_bits : 0),
                      std::max(exponent, 1) - bias - fraction_bits);
  };
  const auto widen = [](int bits) { return Element{static_cast<std::uint16_t>(bits)}.widen(); };
  for (int bits = 0; bits < infinity; ++bits) {
    const auto value = static_cast<float>(value_of(bits));
    const auto tie = static_cast<float>((value_of(bits) + value_of(bits + 1)) / 2);
    ASSERT_EQ(widen(bits), value);
    ASSERT_EQ(widen(bits | 0x8000), -value);
    ASSERT_EQ(Element::from(-value).bits, bits | 0x8000);
    ASSERT_EQ(Element::from(std::nextafter(tie, 0.0F)).bits, bits);
    ASSERT_EQ(Element::from(tie).bits, bits + bits % 2);
    ASSERT_EQ(Element::from(std::nextafter(tie, kInfinity)).bits, bits + 1);
  }
  EXPECT_EQ(Element::from(-kInfinity).widen(), -kInfinity);
  EXPECT_EQ(Element::from(-kLowest).widen(), kInfinity);
  EXPECT_TRUE(std::isnan(Element::from(kNaN).widen()));
}

TEST(CtcElements, Bf16ConvertsExactly) {
  expect_exact_conversions<cuda::Bf16>(7, 127);
}

TEST(CtcElements, Fp16ConvertsExactly) {
  expect_exact_conversions<cuda::Fp16>(10, 15);
}

}  // namespace
}  // namespace crnn::ctc::testing
