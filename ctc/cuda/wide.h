// Arithmetic on one wide number (see ctc/wide_constants.h).
#pragma once

#include <cmath>
#include <cstdint>

#include "ctc/sample.h"
#include "ctc/wide_constants.h"

namespace crnn::ctc::cuda {

struct alignas(8) Wide {
  float mantissa;
  float exponent;

  CRNN_DEVICE static Wide zero() { return {1, -kInfinity}; }
  CRNN_DEVICE static Wide one() { return {1, 0}; }
};

// 2^k for whole k <= 0, and 0 where that would be subnormal.
CRNN_DEVICE inline float power_of_two(float k) {
  const float shifted = fmaxf(k, -kExponentBias) + kExponentShifter;
  return same_bits<float>(same_bits<std::uint32_t>(shifted) << kMantissaBits);
}

// value / 2^top, for a finite `top` no lower than the value's exponent.
CRNN_DEVICE inline float relative_to(Wide value, float top) {
  return value.mantissa * power_of_two(value.exponent - top);
}

CRNN_DEVICE inline Wide add(Wide a, Wide b) {
  const float top = fmaxf(a.exponent, b.exponent);
  const float finite_top = fmaxf(top, kLowest);  // Two zeros must not give inf - inf.
  return {relative_to(a, finite_top) + relative_to(b, finite_top), top};
}

CRNN_DEVICE inline Wide multiply(Wide a, Wide b) {
  return {a.mantissa * b.mantissa, a.exponent + b.exponent};
}

// Brings the mantissa into [1, 2).
CRNN_DEVICE inline Wide normalise(Wide value) {
  const auto bits = same_bits<std::uint32_t>(value.mantissa);
  return {same_bits<float>((bits & kMantissaMask) | kBitsOfOne),
          value.exponent + (static_cast<float>(bits >> kMantissaBits) - kExponentBias)};
}

CRNN_DEVICE inline double logarithm(Wide value) {
  return log(static_cast<double>(value.mantissa)) + kLn2 * value.exponent;
}

// The softmax of `logit`, however small.
CRNN_DEVICE inline Wide emission(float logit, Softmax softmax) {
  const float x = logit - softmax.max;
  const float k = rintf(x * kLog2E);
  const float remainder = fmaf(-k, kLn2Low, fmaf(-k, kLn2High, x));
  // Where x is -inf or too large to have a fraction, the remainder is noise and k says it all.
  return {expf(fabsf(remainder) < 1 ? remainder : 0.0F) * softmax.inverse_sum, k};
}

}  // namespace crnn::ctc::cuda
