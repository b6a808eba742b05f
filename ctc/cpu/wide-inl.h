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
#include "ctc/cpu/partial-inl.h"
#include "ctc/wide_constants.h"

HWY_BEFORE_NAMESPACE();
namespace crnn::ctc::cpu::HWY_NAMESPACE {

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

// 2^k for whole k <= 0, and 0 where that would be subnormal.
HWY_INLINE Vector power_of_two(Vector k) {
  const Vector shifted = hn::Add(hn::Max(k, splat(-kExponentBias)), splat(kExponentShifter));
  return hn::BitCast(Floats{}, hn::ShiftLeft<kMantissaBits>(hn::BitCast(Words{}, shifted)));
}

// A minimax fit, within 1e-7 for |x| <= ln 2 / 2 and exactly 1 at 0.
HWY_INLINE Vector exp_near_zero(Vector x) {
  Vector sum = hn::MulAdd(x, splat(0.00829031132F), splat(0.0418979973F));
  sum = hn::MulAdd(x, sum, splat(0.166676372F));
  sum = hn::MulAdd(x, sum, splat(0.499991477F));
  sum = hn::MulAdd(x, sum, splat(0.999999702F));
  return hn::MulAdd(x, sum, splat(1));
}

// exp(x) for x <= 0, and anything at all for NaN. Results under 1e-22 become 0, because later
// products with them would be subnormal, which is many times slower both here and in the network's
// backward pass. One float of ln 2 is enough, as its error grows only where the result vanishes.
HWY_INLINE Vector exp_nonpositive(Vector x) {
  constexpr float kShifter = kExponentShifter - kExponentBias;  // Leaves k itself in the low bits.
  const Vector shifted = hn::MulAdd(x, splat(kLog2E), splat(kShifter));
  const Vector k = hn::Sub(shifted, splat(kShifter));
  const Vector mantissa = exp_near_zero(hn::NegMulAdd(k, splat(kLn2), x));
  const auto bits = hn::Add(hn::BitCast(Words{}, mantissa),
                            hn::ShiftLeft<kMantissaBits>(hn::BitCast(Words{}, shifted)));
  return hn::IfThenZeroElse(hn::Lt(x, splat(-50)), hn::BitCast(Floats{}, bits));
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

template <class... Wides>
HWY_INLINE Wide add(Wide first, Wides... others) {
  Vector top = first.exponent;
  ((top = hn::Max(top, others.exponent)), ...);
  const Vector finite_top = hn::Max(top, splat(kLowest));  // Zeros must not give inf - inf.
  Vector sum = hn::Mul(first.mantissa, power_of_two(hn::Sub(first.exponent, finite_top)));
  ((sum = hn::MulAdd(others.mantissa, power_of_two(hn::Sub(others.exponent, finite_top)), sum)),
   ...);
  return {sum, top};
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
  const Vector remainder = hn::NegMulAdd(k, splat(kLn2Low), hn::NegMulAdd(k, splat(kLn2High), x));
  // Where x is -inf or too large to have a fraction, the remainder is noise and k says it all.
  const Vector usable = hn::IfThenElseZero(hn::Lt(hn::Abs(remainder), splat(1)), remainder);
  return {hn::Mul(exp_near_zero(usable), splat(softmax.inverse_sum)), k};
}

}  // namespace crnn::ctc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
