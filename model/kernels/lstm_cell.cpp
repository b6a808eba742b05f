#include "model/kernels/lstm_cell.h"

#include "model/kernels/highway_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/lstm_cell.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace crnn::model::kernels::HWY_NAMESPACE {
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

HWY_INLINE Vector store(Vector value, float* to) {
  hn::StoreU(value, Floats{}, to);
  return value;
}

HWY_INLINE Vector sigmoid(Vector x) {
  const Vector exponential = hn::Exp(Floats{}, hn::Min(hn::Neg(x), splat(60)));
  // Min and Exp would turn a NaN into a number. Adding x times 0 keeps it a NaN.
  return hn::MulAdd(x, splat(0), splat(1)) / (splat(1) + exponential);
}

HWY_INLINE Vector tanh(Vector x) {
  return hn::MulAdd(sigmoid(x + x), splat(2), splat(-1));
}

void forward(float* gates, const float* previous_cell, float* cell, float* output, int hidden) {
  for (int i = 0; i < hidden; i += kWidth) {
    float* const at[] = {gates + i, gates + hidden + i, gates + 2 * hidden + i,
                         gates + 3 * hidden + i};
    const Vector input = store(sigmoid(load(at[0])), at[0]);
    const Vector forget = store(sigmoid(load(at[1])), at[1]);
    const Vector candidate = store(tanh(load(at[2])), at[2]);
    const Vector output_gate = store(sigmoid(load(at[3])), at[3]);
    const Vector state = store(forget * load(previous_cell + i) + input * candidate, cell + i);
    store(output_gate * tanh(state), output + i);
  }
}

void backward(const float* gates, const float* previous_cell, const float* cell,
              const float* output_gradient, float* cell_gradient, float* gate_gradients,
              int hidden) {
  const Vector one = splat(1);
  for (int i = 0; i < hidden; i += kWidth) {
    const Vector input = load(gates + i);
    const Vector forget = load(gates + hidden + i);
    const Vector candidate = load(gates + 2 * hidden + i);
    const Vector output_gate = load(gates + 3 * hidden + i);
    const Vector tanh_state = tanh(load(cell + i));
    const Vector tanh_gradient = load(output_gradient + i) * output_gate;
    const Vector state_gradient =
        load(cell_gradient + i) + tanh_gradient * (one - tanh_state * tanh_state);
    const Vector previous_gradient = store(state_gradient * forget, cell_gradient + i);
    store(state_gradient * candidate * input * (one - input), gate_gradients + i);
    store(previous_gradient * load(previous_cell + i) * (one - forget),
          gate_gradients + hidden + i);
    store(state_gradient * input * (one - candidate * candidate), gate_gradients + 2 * hidden + i);
    store(tanh_gradient * tanh_state * (one - output_gate), gate_gradients + 3 * hidden + i);
  }
}

}  // namespace
}  // namespace crnn::model::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crnn::model::kernels {

HWY_EXPORT(forward);
HWY_EXPORT(backward);

void lstm_cell(float* gates, const float* previous_cell, float* cell, float* output, int hidden) {
  HWY_DYNAMIC_DISPATCH(forward)(gates, previous_cell, cell, output, hidden);
}

void lstm_cell_backward(const float* gates, const float* previous_cell, const float* cell,
                        const float* output_gradient, float* cell_gradient, float* gate_gradients,
                        int hidden) {
  HWY_DYNAMIC_DISPATCH(backward)
  (gates, previous_cell, cell, output_gradient, cell_gradient, gate_gradients, hidden);
}

}  // namespace crnn::model::kernels
#endif
