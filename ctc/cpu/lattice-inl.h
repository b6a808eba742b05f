// The alpha and beta recursions over one sample.
//
// Only the band is updated, so states outside it go stale. That is harmless: a stale alpha feeds
// only states whose beta is exactly zero, and the reverse. The same holds for a row's padding.
//
// Highway includes this once per instruction set, hence the toggling guard.
#if defined(CRNN_CTC_CPU_LATTICE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRNN_CTC_CPU_LATTICE_INL_H
#undef CRNN_CTC_CPU_LATTICE_INL_H
#else
#define CRNN_CTC_CPU_LATTICE_INL_H
#endif

#include <hwy/highway.h>

#include "ctc/cpu/wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crnn::ctc::cpu::HWY_NAMESPACE {

inline void mark_repeats(const SampleView& view, const Scratch& scratch) {
  std::fill_n(scratch.skip_penalty, row_width(view.sample.length) + 1, 0.0F);
  for (std::int64_t i = 1; i < view.sample.length; ++i) {
    if (view.labels[i] == view.labels[i - 1]) scratch.skip_penalty[i] = -kInfinity;
  }
}

// Sets up an imaginary frame outside the input, with all the probability in one blank.
inline void start_in_blank(const Scratch& scratch, std::int64_t width, std::int64_t pair) {
  for (const WideArray states : {scratch.blanks, scratch.labels}) {
    std::fill_n(states.mantissa - 1, width + 2, 1.0F);
    std::fill_n(states.exponent - 1, width + 2, -kInfinity);
  }
  scratch.blanks.exponent[pair] = 0;
}

// Turns the gathered logits into emissions on the way. Returns the log-likelihood.
// The arguments are copies so that the compiler knows that no store changes their pointers.
inline double run_alpha(SampleView view, Scratch scratch) {
  const std::int64_t length = view.sample.length;
  const std::int64_t width = row_width(length);
  start_in_blank(scratch, width, 0);
  for (std::int64_t t = 0; t < view.sample.frames; ++t) {
    const Softmax softmax = view.softmax[t];
    const Wide blank_emission = emission(splat(scratch.blank_emissions.mantissa[t]), softmax);
    scratch.blank_emissions.mantissa[t] = hn::GetLane(blank_emission.mantissa);
    scratch.blank_emissions.exponent[t] = hn::GetLane(blank_emission.exponent);

    // Downwards, so that pair i - 1 still holds the previous frame when pair i reads it.
    const Band band(view.sample, t, kLanes);
    for (std::int64_t i = band.end - kLanes; i >= band.begin; i -= kLanes) {
      const std::int64_t cell = t * width + i;
      const Wide label_emission = emission(load(scratch.label_emissions.mantissa + cell), softmax);
      const Wide old_blank = load(scratch.blanks + i);
      const Wide into_blank = add(old_blank, load(scratch.labels + (i - 1)));
      const auto may_skip = hn::Eq(load(scratch.skip_penalty + i), splat(0));
      const Wide into_label =
          add(load(scratch.labels + i), select(may_skip, into_blank, old_blank));
      const Wide blank = normalise(multiply(into_blank, blank_emission));
      const Wide label = normalise(multiply(into_label, label_emission));
      store(blank, scratch.blanks + i);
      store(label, scratch.labels + i);
      if (view.with_gradient) {
        store(label_emission, scratch.label_emissions + cell);
        store(blank, scratch.blank_alphas + cell);
        store(label, scratch.label_alphas + cell);
      }
    }
  }
  const Wide total = add(splat(scratch.blanks + length), splat(scratch.labels + (length - 1)));
  return std::log(static_cast<double>(hn::GetLane(total.mantissa))) +
         kLn2 * hn::GetLane(total.exponent);
}

// value / 2^top, with the negligible flushed to zero lest it become subnormal later.
HWY_INLINE Vector relative_to(Wide value, Vector top) {
  const Vector k = hn::Sub(value.exponent, top);
  return hn::IfThenElseZero(hn::Gt(k, splat(-64)), hn::Mul(value.mantissa, power_of_two(k)));
}

// Normalising each frame by its own total, not by the likelihood, cancels the rounding that the
// recursions have gathered. The alphas hold alpha * beta by now, and `top` their largest exponent.
HWY_INLINE void store_posteriors(const SampleView& view, const Scratch& scratch, std::int64_t t,
                                 Vector top) {
  const Band band(view.sample, t, kLanes);
  const std::int64_t row = t * row_width(view.sample.length);
  Vector blanks = splat(0);
  Vector labels = splat(0);
  for (std::int64_t cell = row + band.begin; cell < row + band.end; cell += kLanes) {
    const Vector label = relative_to(load(scratch.label_alphas + cell), top);
    store(label, view.label_posteriors + cell);
    labels = hn::Add(labels, label);
    blanks = hn::Add(blanks, relative_to(load(scratch.blank_alphas + cell), top));
  }
  const float blank = ReduceSum(Floats{}, blanks);
  view.frame_posteriors[t] = {blank, 1 / (blank + ReduceSum(Floats{}, labels))};
}

inline void run_beta(SampleView view, Scratch scratch) {
  const std::int64_t width = row_width(view.sample.length);
  start_in_blank(scratch, width, view.sample.length);
  Vector last_top = splat(0);
  for (std::int64_t t = view.sample.frames - 1; t >= 0; --t) {
    const Wide blank_emission = splat(scratch.blank_emissions + t);
    Vector top = splat(kLowest);

    // Upwards, so that pair i + 1 still holds the next frame when pair i reads it.
    const Band band(view.sample, t, kLanes);
    for (std::int64_t i = band.begin; i < band.end; i += kLanes) {
      const std::int64_t cell = t * width + i;
      const Wide old_label = load(scratch.labels + i);
      Wide next_label = load(scratch.labels + (i + 1));
      next_label.exponent = hn::Add(next_label.exponent, load(scratch.skip_penalty + i + 1));
      const Wide from_blank = add(load(scratch.blanks + i), old_label);
      const Wide from_label = add(old_label, load(scratch.blanks + (i + 1)), next_label);
      const Wide label_emission = load(scratch.label_emissions + cell);
      store(normalise(multiply(from_blank, blank_emission)), scratch.blanks + i);
      store(normalise(multiply(from_label, label_emission)), scratch.labels + i);

      const Wide through_blank = multiply(load(scratch.blank_alphas + cell), from_blank);
      const Wide through_label = multiply(load(scratch.label_alphas + cell), from_label);
      store(through_blank, scratch.blank_alphas + cell);
      store(through_label, scratch.label_alphas + cell);
      top = hn::Max(top, hn::Max(through_blank.exponent, through_label.exponent));
    }
    // A frame late, so that nothing waits for the maximum.
    if (t + 1 < view.sample.frames) store_posteriors(view, scratch, t + 1, last_top);
    last_top = hn::MaxOfLanes(Floats{}, top);
  }
  if (view.sample.frames > 0) store_posteriors(view, scratch, 0, last_top);
}

}  // namespace crnn::ctc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
