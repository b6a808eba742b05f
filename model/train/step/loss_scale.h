#pragma once

#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/where.h>

#include "model/backends/torch/tensors.h"

namespace crnn::model {

/// Dynamic loss scaling. fp16 gradients underflow unless the loss is scaled up, so the scale grows
/// until they overflow, and is then halved.
class LossScale {
 public:
  LossScale(bool enabled, at::Device device)
      : enabled_(enabled),
        state_(upload(at::tensor({enabled ? kInitialScale : 1.0F, 0.0F}), device)) {}

  at::Tensor factor() const { return state_[0]; }

  /// `overflowed` says that the loss was finite and a gradient was not. Returns whether the scale
  /// was reduced, in which case it may have caused the overflow. Both are scalars on the device.
  at::Tensor update(const at::Tensor& overflowed) const {
    constexpr double kStepsToGrow = 1000;
    at::Tensor shrink = overflowed.logical_and(factor().gt(1));
    if (!enabled_) return shrink;
    const at::Tensor steps = state_[1].add(1);
    const at::Tensor grow = steps.ge(kStepsToGrow);
    const at::Tensor next =
        at::where(shrink, factor().mul(0.5), at::where(grow, factor().mul(2), factor()));
    state_.copy_(at::stack({next, steps.masked_fill(shrink.logical_or(grow), 0)}));
    return shrink;
  }

  Array save() const { return to_array(state_); }

  /// A state that was saved without scaling, as in bf16 or fp32, leaves the scale at its start.
  void restore(const Array& saved) const {
    const bool unscaled = saved.values == std::vector{1.0F, 0.0F};
    if (enabled_ && !unscaled) state_.copy_(at::tensor(saved.values));
  }

 private:
  static constexpr float kInitialScale = 4096;

  bool enabled_;
  at::Tensor state_;  ///< [2]: the factor, and the steps since it changed.
};

}  // namespace crnn::model
