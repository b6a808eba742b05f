#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "model/kernels/int8_product.h"

// Element-wise kernels. Except in `log_softmax`, the number of values is a multiple of kPanel.

namespace crnn::model::kernels {

/// result = max(a, b). `result` may alias `a` or `b`.
void maximum(std::span<float> result, const float* a, const float* b);

/// A 2x2 max-pool of two rows of pixels.
void pool_two_rows(std::span<float> result, const float* top, const float* bottom,
                   std::int64_t channels);

/// Adds `addend` to each run of `addend.size()` values, and applies ReLU if `relu`.
void add_and_activate(std::span<float> values, std::span<const float> addend, bool relu);

/// The least and the largest of the values and 0.
std::pair<float, float> range_with_zero(std::span<const float> values);

void quantize(std::span<const float> values, Quantization quantization, std::uint8_t* bytes);

/// In place. A logit may be minus infinity.
void log_softmax(std::span<float> logits);

}  // namespace crnn::model::kernels
