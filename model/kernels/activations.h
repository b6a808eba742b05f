#pragma once

#include <span>

// Element-wise kernels. Each works in place on its first argument.

namespace crnn::model::kernels {

/// values = max(values, other)
void maximum(std::span<float> values, const float* other);

/// Adds `addend` to each run of `addend.size()` values, and applies ReLU if `relu`.
void add_and_activate(std::span<float> values, std::span<const float> addend, bool relu);

/// A logit may be minus infinity.
void log_softmax(std::span<float> logits);

}  // namespace crnn::model::kernels
