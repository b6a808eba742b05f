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

// The compiler vectorises these two loops for each target.

void maximum_of(std::span<float> values, const float* HWY_RESTRICT other) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::max(values[i], other[i]);
}

void add_to_runs(std::span<float> values, std::span<const float> addend, bool relu) {
  const float floor = relu ? 0 : -INFINITY;
  for (std::size_t first = 0; first < values.size(); first += addend.size()) {
    float* HWY_RESTRICT run = &values[first];
    for (std::size_t i = 0; i < addend.size(); ++i) run[i] = std::max(run[i] + addend[i], floor);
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
HWY_EXPORT(add_to_runs);
HWY_EXPORT(subtract_log_sum_exp);

void maximum(std::span<float> values, const float* other) {
  HWY_DYNAMIC_DISPATCH(maximum_of)(values, other);
}

void add_and_activate(std::span<float> values, std::span<const float> addend, bool relu) {
  HWY_DYNAMIC_DISPATCH(add_to_runs)(values, addend, relu);
}

void log_softmax(std::span<float> logits) {
  HWY_DYNAMIC_DISPATCH(subtract_log_sum_exp)(logits);
}

}  // namespace crnn::model::kernels
#endif
