#pragma once

#include "model/kernels/buffer.h"
#include "model/kernels/threads.h"

// A 3x3 convolution of grey images, fused with a 2x2 max-pool. This layer does little arithmetic
// but has the network's largest output, which only the pool reads. Fusing the two avoids storing
// it.
//
//   padded  [lines, height + 2, width + 2, 1], with a border of zeros
//   taps    [kFirstLayerTaps, outputs]
//   pooled  [lines, height / 2, width / 2, outputs]

namespace crnn::model::kernels {

inline constexpr int kFirstLayerTaps = 9;
/// `outputs` is a multiple of this.
inline constexpr int kFirstLayerLanes = 8;

void convolve_and_pool(FeatureMap padded, const float* taps, FeatureMap pooled, Threads threads);

/// Writes each pooled row's term of the taps' gradient: [lines x height / 2, taps, outputs].
void first_layer_gradient(FeatureMap padded, const float* taps, FeatureMap pooled_gradient,
                          float* terms, Threads threads);

}  // namespace crnn::model::kernels
