#include "model/network/cpu/lstm_cell.h"

#include "model/network/cpu/highway_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/network/cpu/lstm_cell.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace crnn::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr int kWidth = hn::MaxLanes(Floats{});

HWY_INLINE Vector splat(float value) {
  return hn::Set(Floats{}, value);
}

HWY_INLINE Vector load(const float* from) {
  return hn::LoadU(Floats{}, from);
}

HWY_INLINE Vector stored(Vector value, float* to) {
  hn::StoreU(value, Floats{}, to);
  return value;
}

HWY_INLINE Vector sigmoid(Vector x) {
  const Vector exponential = hn::Exp(Floats{}, hn::Min(hn::Neg(x), splat(60)));
  // Both of those lose a NaN, and x times 0 brings it back.
  return hn::MulAdd(x, splat(0), splat(1)) / (splat(1) + exponential);
}

HWY_INLINE Vector tanh(Vector x) {
  return hn::MulAdd(sigmoid(x + x), splat(2), splat(-1));
}

void forward(float* gates, const float* cell_before, float* cell, float* output, int hidden) {
  for (int i = 0; i < hidden; i += kWidth) {
    float* const at[] = {gates + i, gates + hidden + i, gates + 2 * hidden + i,
                         gates + 3 * hidden + i};
    const Vector input = stored(sigmoid(load(at[0])), at[0]);
    const Vector forget = stored(sigmoid(load(at[1])), at[1]);
    const Vector candidate = stored(tanh(load(at[2])), at[2]);
    const Vector shown = stored(sigmoid(load(at[3])), at[3]);
    const Vector state = stored(forget * load(cell_before + i) + input * candidate, cell + i);
    stored(shown * tanh(state), output + i);
  }
}

void backward(const float* gates, const float* cell_before, const float* cell,
              const float* output_gradient, float* cell_gradient, float* gate_gradients,
              int hidden) {
  const Vector one = splat(1);
  for (int i = 0; i < hidden; i += kWidth) {
    const Vector input = load(gates + i);
    const Vector forget = load(gates + hidden + i);
    const Vector candidate = load(gates + 2 * hidden + i);
    const Vector shown = load(gates + 3 * hidden + i);
    const Vector squashed = tanh(load(cell + i));
    const Vector of_squashed = load(output_gradient + i) * shown;
    const Vector of_state = load(cell_gradient + i) + of_squashed * (one - squashed * squashed);
    const Vector of_before = stored(of_state * forget, cell_gradient + i);
    stored(of_state * candidate * input * (one - input), gate_gradients + i);
    stored(of_before * load(cell_before + i) * (one - forget), gate_gradients + hidden + i);
    stored(of_state * input * (one - candidate * candidate), gate_gradients + 2 * hidden + i);
    stored(of_squashed * squashed * (one - shown), gate_gradients + 3 * hidden + i);
  }
}

}  // namespace
}  // namespace crnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crnn::cpu {

HWY_EXPORT(forward);
HWY_EXPORT(backward);

void step_cell(float* gates, const float* cell_before, float* cell, float* output, int hidden) {
  HWY_DYNAMIC_DISPATCH(forward)(gates, cell_before, cell, output, hidden);
}

void step_cell_back(const float* gates, const float* cell_before, const float* cell,
                    const float* output_gradient, float* cell_gradient, float* gate_gradients,
                    int hidden) {
  HWY_DYNAMIC_DISPATCH(backward)
  (gates, cell_before, cell, output_gradient, cell_gradient, gate_gradients, hidden);
}

}  // namespace crnn::cpu
#endif
