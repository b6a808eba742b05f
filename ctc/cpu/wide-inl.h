// Vectors of wide numbers (see ctc/wide_constants.h), and the exponential.
// Highway includes this once per instruction set, hence the toggling guard.
#if defined(CRNN_CTC_CPU_WIDE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRNN_CTC_CPU_WIDE_INL_H
#undef CRNN_CTC_CPU_WIDE_INL_H
#else
#define CRNN_CTC_CPU_WIDE_INL_H
#endif

#include <hwy/highway.h>

#include "ctc/cpu/kernels.h"
#include "ctc/wide_constants.h"

HWY_BEFORE_NAMESPACE();
namespace crnn::ctc::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kMaxLanes>;
using Words = hn::RebindToUnsigned<Floats>;
using Vector = hn::Vec<Floats>;
inline constexpr std::int64_t kLanes = hn::MaxLanes(Floats{});

HWY_INLINE Vector splat(float value) {
  return hn::Set(Floats{}, value);
}

HWY_INLINE Vector load(const float* from) {
  return hn::LoadU(Floats{}, from);
}

HWY_INLINE void store(Vector value, float* to) {
  hn::StoreU(value, Floats{}, to);
}

// 2^k from k + kExponentShifter.
HWY_INLINE Vector power_from_shifted(Vector shifted) {
  return hn::BitCast(Floats{}, hn::ShiftLeft<kMantissaBits>(hn::BitCast(Words{}, shifted)));
}

// 2^k for whole k <= 0, and 0 where that would be subnormal.
HWY_INLINE Vector power_of_two(Vector k) {
  return power_from_shifted(hn::Add(hn::Max(k, splat(-kExponentBias)), splat(kExponentShifter)));
}

// x - k ln 2
HWY_INLINE Vector exp_remainder(Vector x, Vector k) {
  return hn::NegMulAdd(k, splat(kLn2Low), hn::NegMulAdd(k, splat(kLn2High), x));
}

// Taylor's series, within 1e-8 for |x| <= ln 2 / 2 and exactly 1 at 0.
HWY_INLINE Vector exp_near_zero(Vector x) {
  Vector sum = hn::MulAdd(x, splat(1.0F / 5040), splat(1.0F / 720));
  sum = hn::MulAdd(x, sum, splat(1.0F / 120));
  sum = hn::MulAdd(x, sum, splat(1.0F / 24));
  sum = hn::MulAdd(x, sum, splat(1.0F / 6));
  sum = hn::MulAdd(x, sum, splat(0.5F));
  sum = hn::MulAdd(x, sum, splat(1));
  return hn::MulAdd(x, sum, splat(1));
}

// exp(x) for x <= 0; NaN stays NaN. Results under 1e-22 become 0, because later products with
// them would be subnormal, which is many times slower both here and in the network's backward pass.
HWY_INLINE Vector exp_nonpositive(Vector x) {
  const Vector shifted = hn::MulAdd(x, splat(kLog2E), splat(kExponentShifter));
  const auto negligible = hn::Lt(x, splat(-50));
  const Vector k = hn::Sub(shifted, splat(kExponentShifter));
  return hn::Mul(hn::IfThenZeroElse(negligible, exp_near_zero(exp_remainder(x, k))),
                 hn::IfThenZeroElse(negligible, power_from_shifted(shifted)));
}

struct Wide {
  Vector mantissa;
  Vector exponent;
};

HWY_INLINE Wide load(WideArray from) {
  return {load(from.mantissa), load(from.exponent)};
}

HWY_INLINE Wide splat(WideArray from) {
  return {splat(*from.mantissa), splat(*from.exponent)};
}

HWY_INLINE void store(Wide value, WideArray to) {
  store(value.mantissa, to.mantissa);
  store(value.exponent, to.exponent);
}

HWY_INLINE Wide select(hn::Mask<Floats> mask, Wide yes, Wide no) {
  return {hn::IfThenElse(mask, yes.mantissa, no.mantissa),
          hn::IfThenElse(mask, yes.exponent, no.exponent)};
}

HWY_INLINE Wide add(Wide a, Wide b) {
  const Vector top = hn::Max(a.exponent, b.exponent);
  const Vector finite_top = hn::Max(top, splat(kLowest));  // Two zeros must not give inf - inf.
  return {hn::MulAdd(a.mantissa, power_of_two(hn::Sub(a.exponent, finite_top)),
                     hn::Mul(b.mantissa, power_of_two(hn::Sub(b.exponent, finite_top)))),
          top};
}

HWY_INLINE Wide multiply(Wide a, Wide b) {
  return {hn::Mul(a.mantissa, b.mantissa), hn::Add(a.exponent, b.exponent)};
}

// Brings the mantissa into [1, 2).
HWY_INLINE Wide normalise(Wide value) {
  const auto bits = hn::BitCast(Words{}, value.mantissa);
  const auto fraction = hn::And(bits, hn::Set(Words{}, kMantissaMask));
  const auto biased =
      hn::BitCast(hn::RebindToSigned<Floats>{}, hn::ShiftRight<kMantissaBits>(bits));
  return {hn::BitCast(Floats{}, hn::Or(fraction, hn::Set(Words{}, kBitsOfOne))),
          hn::Add(value.exponent, hn::Sub(hn::ConvertTo(Floats{}, biased), splat(kExponentBias)))};
}

// The softmax of `logit`, however small.
HWY_INLINE Wide emission(Vector logit, Softmax softmax) {
  const Vector x = hn::Sub(logit, splat(softmax.max));
  const Vector k = hn::Round(hn::Mul(x, splat(kLog2E)));
  const Vector remainder = exp_remainder(x, k);
  // Where x is -inf or too large to have a fraction, the remainder is noise and k says it all.
  const Vector usable = hn::IfThenElseZero(hn::Lt(hn::Abs(remainder), splat(1)), remainder);
  return {hn::Mul(exp_near_zero(usable), splat(softmax.inverse_sum)), k};
}

}  // namespace crnn::ctc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
