#include "model/kernels/lstm_cell.h"

#include <numbers>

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

/// exp(gain x), to 2e-7. The exponent is bounded, so that three such factors stay finite.
HWY_INLINE Vector bounded_exp(Vector x, float gain) {
  constexpr float kBound = 36;
  const Vector exponent = hn::Min(
      hn::Max(x * splat(gain * std::numbers::log2e_v<float>), splat(-kBound)), splat(kBound));
  // Adding this rounds to a whole number, and leaves it, with a float's bias, in the lowest bits.
  const Vector rounder = splat(0x1.8p23F + 127);
  const Vector rounded = exponent + rounder;
  const Vector part = exponent - (rounded - rounder);
  Vector power = splat(1.326472e-3F);
  for (const float term : {9.671513e-3F, 5.550734e-2F, 2.402224e-1F, 6.931470e-1F, 1.0F}) {
    power = hn::MulAdd(power, part, splat(term));
  }
  const hn::RebindToUnsigned<Floats> bits;
  return power * hn::BitCast(Floats{}, hn::ShiftLeft<23>(hn::BitCast(bits, rounded)));
}

// sigmoid(x) is 1 / (1 + exp(-x)), and tanh(x) is (1 - exp(-2x)) / (1 + exp(-2x)). Over common
// denominators, the five of them take two divisions.
void advance(const float* gates, float* cell, float* output, int hidden) {
  const Vector one = splat(1);
  for (int i = 0; i < hidden; i += kWidth) {
    const Vector candidate = bounded_exp(load(gates + 2 * hidden + i), -2);
    const Vector under_new = (one + bounded_exp(load(gates + i), -1)) * (one + candidate);
    const Vector under_old = one + bounded_exp(load(gates + hidden + i), -1);
    store(hn::MulAdd(load(cell + i), under_new, (one - candidate) * under_old) /
              (under_new * under_old),
          cell + i);
  }
  // This is a separate loop, because in one loop each iteration would be a long dependency chain.
  for (int i = 0; i < hidden; i += kWidth) {
    const Vector state = bounded_exp(load(cell + i), -2);
    store((one - state) / ((one + state) * (one + bounded_exp(load(gates + 3 * hidden + i), -1))),
          output + i);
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
HWY_EXPORT(advance);
HWY_EXPORT(backward);

void lstm_cell(float* gates, const float* previous_cell, float* cell, float* output, int hidden) {
  HWY_DYNAMIC_DISPATCH(forward)(gates, previous_cell, cell, output, hidden);
}

void advance_lstm_cell(const float* gates, float* cell, float* output, int hidden) {
  HWY_DYNAMIC_DISPATCH(advance)(gates, cell, output, hidden);
}

void lstm_cell_backward(const float* gates, const float* previous_cell, const float* cell,
                        const float* output_gradient, float* cell_gradient, float* gate_gradients,
                        int hidden) {
  HWY_DYNAMIC_DISPATCH(backward)
  (gates, previous_cell, cell, output_gradient, cell_gradient, gate_gradients, hidden);
}

}  // namespace crnn::model::kernels
#endif
