// The passes over a frame's C logits: the softmax going forward, the gradient coming back.
// Highway includes this once per instruction set, hence the toggling guard.
#if defined(CRNN_CTC_CPU_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CRNN_CTC_CPU_ROWS_INL_H
#undef CRNN_CTC_CPU_ROWS_INL_H
#else
#define CRNN_CTC_CPU_ROWS_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "ctc/cpu/wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace crnn::ctc::cpu::HWY_NAMESPACE {

template <class NarrowVector>
HWY_INLINE Vector promote(NarrowVector narrow) {
  const Vector value = hn::PromoteTo(Floats{}, narrow);
  if constexpr (hwy::IsSame<hn::TFromV<NarrowVector>, hwy::bfloat16_t>()) return value;
  // Without a conversion instruction, Highway reads fp16's infinity and NaN as 2^16 and above.
  return hn::Or(value, hn::IfThenElseZero(hn::Ge(hn::Abs(value), splat(65536)), splat(kInfinity)));
}

template <class Narrow>
void widen(const std::byte* bytes, std::int64_t count, float* to) {
  const hn::Rebind<Narrow, Floats> narrow;
  const auto* from = reinterpret_cast<const Narrow*>(bytes);
  std::int64_t c = 0;
  for (; c + kLanes <= count; c += kLanes) {
    store(promote(hn::LoadU(narrow, from + c)), to + c);
  }
  const Vector tail = promote(hn::LoadN(narrow, from + c, count - c));
  hn::StoreN(tail, Floats{}, to + c, count - c);
}

template <class Narrow>
void narrow_down(const float* from, std::int64_t count, std::byte* bytes) {
  const hn::Rebind<Narrow, Floats> narrow;
  auto* to = reinterpret_cast<Narrow*>(bytes);
  std::int64_t c = 0;
  for (; c + kLanes <= count; c += kLanes) {
    hn::StoreU(hn::DemoteTo(narrow, load(from + c)), narrow, to + c);
  }
  const Vector tail = hn::LoadN(Floats{}, from + c, count - c);
  hn::StoreN(hn::DemoteTo(narrow, tail), narrow, to + c, count - c);
}

// A time-major sample's frames lie too far apart for the processor to foresee them. Within a long
// frame it does, so the start is enough.
HWY_INLINE void prefetch_later_frame(const SampleView& view, std::int64_t t, const std::byte* first,
                                     std::int64_t frame_bytes) {
  constexpr std::int64_t kFramesAhead = 3;
  constexpr std::int64_t kCacheLine = 64;
  if (t + kFramesAhead >= view.sample.frames) return;
  const std::byte* frame = first + (t + kFramesAhead) * frame_bytes;
  const std::int64_t bytes = std::min(view.classes * bytes_of(view.type), 16 * kCacheLine);
  for (std::int64_t offset = 0; offset < bytes; offset += kCacheLine) hwy::Prefetch(frame + offset);
  hwy::Prefetch(frame + bytes - 1);
}

// Frame t's logits as floats: in place if they are, else in `buffer`.
HWY_INLINE const float* read_frame(const SampleView& view, std::int64_t t, float* buffer) {
  prefetch_later_frame(view, t, view.logits, view.frame_bytes);
  const std::byte* frame = view.logits + t * view.frame_bytes;
  if (view.type == Scalar::fp32) return reinterpret_cast<const float*>(frame);
  if (view.type == Scalar::bf16) {
    widen<hwy::bfloat16_t>(frame, view.classes, buffer);
  } else {
    widen<hwy::float16_t>(frame, view.classes, buffer);
  }
  return buffer;
}

HWY_INLINE Softmax find_softmax(const float* row, std::int64_t classes) {
  const std::int64_t whole = classes / kLanes * kLanes;
  const Vector tail = hn::LoadNOr(splat(-kInfinity), Floats{}, row + whole, classes - whole);
  Vector max = tail;
  for (std::int64_t c = 0; c < whole; c += kLanes) max = hn::Max(max, load(row + c));
  max = hn::MaxOfLanes(Floats{}, max);

  // The largest class's 1 is kept apart: added to it one by one, a confident frame's thousands of
  // tiny terms would each be rounded away.
  Vector ones = splat(0);
  Vector rest = splat(0);
  for (std::int64_t c = 0; c < classes; c += kLanes) {
    const Vector x = hn::Sub(c < whole ? load(row + c) : tail, max);
    const auto is_max = hn::Eq(x, splat(0));
    ones = hn::MaskedAddOr(ones, is_max, ones, splat(1));
    rest = hn::MaskedAddOr(rest, hn::Not(is_max), rest, exp_nonpositive(x));
  }
  return {hn::GetLane(max), 1 / hn::ReduceSum(Floats{}, hn::Add(ones, rest))};
}

// Fills view.softmax, and leaves the logits that the lattice needs in the emissions' mantissas.
// Returns false at a frame that has no softmax.
inline bool scan_frames(const SampleView& view, const Scratch& scratch) {
  const std::int64_t width = row_width(view.sample.length);
  for (std::int64_t t = 0; t < view.sample.frames; ++t) {
    const float* row = read_frame(view, t, scratch.row);
    view.softmax[t] = find_softmax(row, view.classes);
    if (std::isnan(view.softmax[t].inverse_sum)) return false;
    scratch.blank_emissions.mantissa[t] = row[view.blank];
    float* gathered = scratch.label_emissions.mantissa + t * width;
    const Band band(view.sample, t, kLanes);
    for (std::int64_t i = band.begin; i < band.end; ++i) gathered[i] = row[view.labels[i]];
  }
  return true;
}

// `row` and `to` may be the same.
HWY_INLINE void write_softmax(const float* row, std::int64_t classes, Softmax softmax, float scale,
                              float* to) {
  const Vector max = splat(softmax.max);
  const Vector factor = splat(scale * softmax.inverse_sum);
  std::int64_t c = 0;
  for (; c + kLanes <= classes; c += kLanes) {
    store(hn::Mul(exp_nonpositive(hn::Sub(load(row + c), max)), factor), to + c);
  }
  if (c == classes) return;
  const Vector tail = hn::LoadNOr(max, Floats{}, row + c, classes - c);
  hn::StoreN(hn::Mul(exp_nonpositive(hn::Sub(tail, max)), factor), Floats{}, to + c, classes - c);
}

inline void write_gradient(const SampleView& view, float scale, std::byte* gradient,
                           std::int64_t frame_bytes, float* buffer) {
  const std::int64_t width = row_width(view.sample.length);
  for (std::int64_t t = 0; t < view.sample.frames; ++t) {
    prefetch_later_frame(view, t, gradient, frame_bytes);
    std::byte* frame = gradient + t * frame_bytes;
    float* row = view.type == Scalar::fp32 ? reinterpret_cast<float*>(frame) : buffer;
    write_softmax(read_frame(view, t, buffer), view.classes, view.softmax[t], scale, row);

    const float factor = scale * view.frame_posteriors[t].inverse_total;
    const float* posteriors = view.label_posteriors + t * width;
    const Band band(view.sample, t, 1);
    const std::int64_t end = std::min(band.end, view.sample.length);
    for (std::int64_t i = band.begin; i < end; ++i) row[view.labels[i]] -= factor * posteriors[i];
    row[view.blank] -= factor * view.frame_posteriors[t].blank;

    if (view.type == Scalar::bf16) narrow_down<hwy::bfloat16_t>(row, view.classes, frame);
    if (view.type == Scalar::fp16) narrow_down<hwy::float16_t>(row, view.classes, frame);
  }
}

}  // namespace crnn::ctc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
