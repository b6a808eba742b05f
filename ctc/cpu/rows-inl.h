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

#if HWY_MAJOR == 1 && HWY_MINOR < 3
/// To nearest, with `kSpare` bits less, and in even steps below `least_normal`.
template <int kSpare>
HWY_INLINE Vector rounded(Vector value, float least_normal) {
  const Vector power = hn::Max(hn::And(value, splat(kInfinity)), splat(least_normal));
  const Vector shift = hn::Mul(power, splat(1 << kSpare));
  return hn::CopySignToAbs(hn::Sub(hn::Add(hn::Abs(value), shift), shift), value);
}

/// Without a conversion instruction, older Highways cut bits off and never reach infinity.
template <class Narrow>
HWY_INLINE auto demote(Vector value) {
  const hn::Rebind<Narrow, Floats> narrow;
  if constexpr (hwy::IsSame<Narrow, hwy::bfloat16_t>()) {
    return hn::DemoteTo(narrow, rounded<16>(value, 0));
  } else {
    // The lowest bit of the exponent turns 2^15 into infinity.
    const hn::Rebind<std::uint16_t, Floats> bits;
    const Vector limit = splat(65520);
    const Vector capped =
        hn::IfThenElse(hn::Ge(hn::Abs(value), limit), hn::CopySignToAbs(splat(0x1p15F), value),
                       rounded<13>(value, 0x1p-14F));
    const Vector bit = hn::IfThenZeroElse(hn::Lt(hn::Abs(value), limit), splat(0x400));
    return hn::BitCast(narrow, hn::Or(hn::BitCast(bits, hn::DemoteTo(narrow, capped)),
                                      hn::DemoteTo(bits, hn::NearestInt(bit))));
  }
}
#else
template <class Narrow>
HWY_INLINE auto demote(Vector value) {
  return hn::DemoteTo(hn::Rebind<Narrow, Floats>{}, value);
}
#endif

template <class Narrow>
void widen(const std::byte* bytes, std::int64_t count, float* to) {
  const hn::Rebind<Narrow, Floats> narrow;
  const auto* from = reinterpret_cast<const Narrow*>(bytes);
  std::int64_t c = 0;
  for (; c + kLanes <= count; c += kLanes) {
    store(promote(hn::LoadU(narrow, from + c)), to + c);
  }
  const Vector tail = promote(LoadN(narrow, from + c, count - c));
  StoreN(tail, Floats{}, to + c, count - c);
}

template <class Narrow>
void narrow_down(const float* from, std::int64_t count, std::byte* bytes) {
  const hn::Rebind<Narrow, Floats> narrow;
  auto* to = reinterpret_cast<Narrow*>(bytes);
  std::int64_t c = 0;
  for (; c + kLanes <= count; c += kLanes) {
    hn::StoreU(demote<Narrow>(load(from + c)), narrow, to + c);
  }
  const Vector tail = LoadN(Floats{}, from + c, count - c);
  StoreN(demote<Narrow>(tail), narrow, to + c, count - c);
}

// Fetches a later frame piece by piece while this one is worked on. A time-major sample's frames
// lie too far apart for the processor to foresee them, and a long one would stall the first pass.
class LaterFrame {
 public:
  LaterFrame(const SampleView& view, std::int64_t t, const std::byte* first,
             std::int64_t frame_bytes)
      : class_bytes_(bytes_of(view.type)) {
    constexpr std::int64_t kLongFrame = 512;
    const std::int64_t ahead = view.classes < kLongFrame ? 4 : 2;
    start_ = first + std::min(t + ahead, view.sample.frames - 1) * frame_bytes;
    prefetch(view.classes - 1);
  }

  void prefetch(std::int64_t c) const { hwy::Prefetch(start_ + c * class_bytes_); }

 private:
  std::int64_t class_bytes_;
  const std::byte* start_;
};

// Both passes start a frame before they finish the one before it, so that the processor has work
// while it waits for either. Hence `rows` is room for two frames, which take turns.
HWY_INLINE float* row_for(const SampleView& view, std::int64_t t, float* rows) {
  return rows + (t & 1) * view.classes;
}

// Frame t's logits as floats: in place if they are, else in `rows`.
HWY_INLINE const float* read_frame(const SampleView& view, std::int64_t t, float* rows) {
  float* buffer = row_for(view, t, rows);
  const std::byte* frame = view.logits + t * view.frame_bytes;
  if (view.type == Scalar::fp32) return reinterpret_cast<const float*>(frame);
  if (view.type == Scalar::bf16) {
    widen<hwy::bfloat16_t>(frame, view.classes, buffer);
  } else {
    widen<hwy::float16_t>(frame, view.classes, buffer);
  }
  return buffer;
}

// The classes after the last whole vector, padded with -inf.
HWY_INLINE Vector load_tail(const float* row, std::int64_t classes) {
  const std::int64_t whole = classes / kLanes * kLanes;
  return LoadNOr(splat(-kInfinity), Floats{}, row + whole, classes - whole);
}

HWY_INLINE Vector find_max(const float* row, std::int64_t classes) {
  Vector max = load_tail(row, classes);
  for (std::int64_t c = 0; c + kLanes <= classes; c += kLanes) max = hn::Max(max, load(row + c));
  return hn::MaxOfLanes(Floats{}, max);
}

HWY_INLINE Softmax find_softmax(const float* row, std::int64_t classes, Vector max,
                                LaterFrame later) {
  const std::int64_t whole = classes / kLanes * kLanes;
  // The largest class's 1 is kept apart: added to it one by one, a confident frame's thousands of
  // tiny terms would each be rounded away. A NaN lands there too.
  Vector ones = splat(0);
  const auto lower_terms = [&](Vector logits) HWY_ATTR {
    const Vector x = hn::Sub(logits, max);
    const auto is_lower = hn::Lt(x, splat(0));
    ones = hn::Add(ones, hn::IfThenZeroElse(is_lower, hn::Add(x, splat(1))));
    return hn::IfThenElseZero(is_lower, exp_nonpositive(x));
  };
  Vector rest = whole < classes ? lower_terms(load_tail(row, classes)) : splat(0);
  // In blocks, because equal terms all round the same way, and a long sum of them would drift.
  constexpr std::int64_t kBlock = 128 * kLanes;
  for (std::int64_t first = 0; first < whole; first += kBlock) {
    Vector block = splat(0);
    for (std::int64_t c = first; c < std::min(first + kBlock, whole); c += kLanes) {
      later.prefetch(c);
      block = hn::Add(block, lower_terms(load(row + c)));
    }
    rest = hn::Add(rest, block);
  }
  return {hn::GetLane(max), 1 / ReduceSum(Floats{}, hn::Add(ones, rest))};
}

// Fills view.softmax, and leaves the logits that the lattice needs in the emissions' mantissas.
// Returns false at a frame that has no softmax.
inline bool scan_frames(SampleView view, Scratch scratch) {
  const std::int64_t width = row_width(view.sample.length);
  if (view.sample.frames == 0) return true;
  const float* next_row = read_frame(view, 0, scratch.rows);
  Vector next_max = find_max(next_row, view.classes);
  for (std::int64_t t = 0; t < view.sample.frames; ++t) {
    const float* row = next_row;
    const Vector max = next_max;
    if (t + 1 < view.sample.frames) {
      next_row = read_frame(view, t + 1, scratch.rows);
      next_max = find_max(next_row, view.classes);
    }
    view.softmax[t] =
        find_softmax(row, view.classes, max, {view, t, view.logits, view.frame_bytes});
    if (std::isnan(view.softmax[t].inverse_sum)) return false;
    scratch.blank_emissions.mantissa[t] = row[view.blank];
    float* gathered = scratch.label_emissions.mantissa + t * width;
    const Band band(view.sample, t, kLanes);
    for (std::int64_t i = band.begin; i < band.end; i += kLanes) {
      HWY_UNROLL(kMaxLanes)
      for (std::int64_t lane = 0; lane < kLanes; ++lane) {
        gathered[i + lane] = row[view.labels[i + lane]];
      }
    }
  }
  return true;
}

// `row` and `to` may be the same.
HWY_INLINE void write_softmax(const float* row, std::int64_t classes, Softmax softmax, float scale,
                              float* to, LaterFrame later_row, LaterFrame later_to) {
  const Vector max = splat(softmax.max);
  const Vector factor = splat(scale * softmax.inverse_sum);
  std::int64_t c = 0;
  for (; c + kLanes <= classes; c += kLanes) {
    later_row.prefetch(c);
    later_to.prefetch(c);
    store(hn::Mul(exp_nonpositive(hn::Sub(load(row + c), max)), factor), to + c);
  }
  if (c == classes) return;
  const Vector tail = LoadNOr(max, Floats{}, row + c, classes - c);
  StoreN(hn::Mul(exp_nonpositive(hn::Sub(tail, max)), factor), Floats{}, to + c, classes - c);
}

HWY_INLINE void subtract_posteriors(const SampleView& view, std::int64_t t, float scale,
                                    float* row) {
  const float factor = scale * view.frame_posteriors[t].inverse_total;
  const float* posteriors = view.label_posteriors + t * row_width(view.sample.length);
  const Band band(view.sample, t, 1);
  const std::int64_t end = std::min(band.end, view.sample.length);
  HWY_UNROLL(4)
  for (std::int64_t i = band.begin; i < end; ++i) row[view.labels[i]] -= factor * posteriors[i];
  row[view.blank] -= factor * view.frame_posteriors[t].blank;
}

inline void write_gradient(SampleView view, float scale, std::byte* gradient,
                           std::int64_t frame_bytes, float* rows) {
  const auto as_floats = [&](std::int64_t t) HWY_ATTR {
    return view.type == Scalar::fp32 ? reinterpret_cast<float*>(gradient + t * frame_bytes)
                                     : row_for(view, t, rows);
  };
  for (std::int64_t next = 0; next <= view.sample.frames; ++next) {
    if (next < view.sample.frames) {
      write_softmax(read_frame(view, next, rows), view.classes, view.softmax[next], scale,
                    as_floats(next), {view, next, view.logits, view.frame_bytes},
                    {view, next, gradient, frame_bytes});
    }
    if (next == 0) continue;
    float* row = as_floats(next - 1);
    subtract_posteriors(view, next - 1, scale, row);
    std::byte* frame = gradient + (next - 1) * frame_bytes;
    if (view.type == Scalar::bf16) narrow_down<hwy::bfloat16_t>(row, view.classes, frame);
    if (view.type == Scalar::fp16) narrow_down<hwy::float16_t>(row, view.classes, frame);
  }
}

}  // namespace crnn::ctc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
