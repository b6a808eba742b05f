#include "model/kernels/activations.h"

#include <algorithm>
#include <cmath>

#include "model/kernels/highway_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/activations.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace crnn::model::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
constexpr std::size_t kWidth = hn::MaxLanes(Floats{});

HWY_INLINE auto load(const float* from) {
  return hn::LoadU(Floats{}, from);
}

void maximum_of(std::span<float> result, const float* a, const float* b) {
  for (std::size_t i = 0; i < result.size(); i += kWidth) {
    hn::StoreU(hn::Max(load(a + i), load(b + i)), Floats{}, &result[i]);
  }
}

void pool_rows(std::span<float> result, const float* top, const float* bottom,
               std::size_t channels) {
  for (std::size_t pixel = 0; pixel < result.size(); pixel += channels) {
    for (std::size_t c = 0; c < channels; c += kWidth) {
      const auto column = [&](std::size_t i)
                              HWY_ATTR { return hn::Max(load(top + i), load(bottom + i)); };
      hn::StoreU(hn::Max(column(2 * pixel + c), column(2 * pixel + channels + c)), Floats{},
                 &result[pixel + c]);
    }
  }
}

void add_to_runs(std::span<float> values, std::span<const float> addend, bool relu) {
  const auto floor = hn::Set(Floats{}, relu ? 0 : -INFINITY);
  for (std::size_t first = 0; first < values.size(); first += addend.size()) {
    for (std::size_t i = 0; i < addend.size(); i += kWidth) {
      float* value = &values[first + i];
      hn::StoreU(hn::Max(floor, load(value) + load(&addend[i])), Floats{}, value);
    }
  }
}

std::pair<float, float> find_range(std::span<const float> values) {
  auto least = hn::Zero(Floats{});
  auto most = least;
  for (std::size_t i = 0; i < values.size(); i += kWidth) {
    least = hn::Min(load(&values[i]), least);
    most = hn::Max(load(&values[i]), most);
  }
  return {hn::GetLane(hn::MinOfLanes(Floats{}, least)),
          hn::GetLane(hn::MaxOfLanes(Floats{}, most))};
}

void to_bytes(std::span<const float> values, Quantization quantization, std::uint8_t* bytes) {
  const hn::Rebind<std::uint8_t, Floats> narrow;
  const auto gain = hn::Set(Floats{}, 1 / quantization.scale);
  const auto zero = hn::Set(Floats{}, quantization.zero);
  for (std::size_t i = 0; i < values.size(); i += kWidth) {
    hn::StoreU(hn::DemoteTo(narrow, hn::NearestInt(hn::MulAdd(load(&values[i]), gain, zero))),
               narrow, bytes + i);
  }
}

void subtract_log_sum_exp(std::span<float> logits) {
  // Exp needs a finite argument, and a term this far below the largest adds nothing.
  constexpr float kNegligible = -80;
  const Floats floats;
  const float largest = std::ranges::max(logits);
  for (float& logit : logits) logit -= largest;
  auto sums = hn::Zero(floats);
  std::size_t i = 0;
  for (; i + kWidth <= logits.size(); i += kWidth) {
    const auto bounded = hn::Max(hn::LoadU(floats, &logits[i]), hn::Set(floats, kNegligible));
    sums = hn::Add(sums, hn::Exp(floats, bounded));
  }
  float sum = hn::GetLane(hn::SumOfLanes(floats, sums));
  for (; i < logits.size(); ++i) sum += std::exp(logits[i]);
  const float log_sum = std::log(sum);
  for (float& logit : logits) logit -= log_sum;
}

}  // namespace
}  // namespace crnn::model::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crnn::model::kernels {

HWY_EXPORT(maximum_of);
HWY_EXPORT(pool_rows);
HWY_EXPORT(find_range);
HWY_EXPORT(to_bytes);
HWY_EXPORT(add_to_runs);
HWY_EXPORT(subtract_log_sum_exp);

void maximum(std::span<float> result, const float* a, const float* b) {
  HWY_DYNAMIC_DISPATCH(maximum_of)(result, a, b);
}

void pool_two_rows(std::span<float> result, const float* top, const float* bottom,
                   std::int64_t channels) {
  HWY_DYNAMIC_DISPATCH(pool_rows)(result, top, bottom, channels);
}

std::pair<float, float> range_with_zero(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(find_range)(values);
}

void quantize(std::span<const float> values, Quantization quantization, std::uint8_t* bytes) {
  HWY_DYNAMIC_DISPATCH(to_bytes)(values, quantization, bytes);
}

void add_and_activate(std::span<float> values, std::span<const float> addend, bool relu) {
  HWY_DYNAMIC_DISPATCH(add_to_runs)(values, addend, relu);
}

void log_softmax(std::span<float> logits) {
  HWY_DYNAMIC_DISPATCH(subtract_log_sum_exp)(logits);
}

}  // namespace crnn::model::kernels
#endif
