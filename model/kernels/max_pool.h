#pragma once

#include "model/kernels/buffer.h"
#include "model/kernels/threads.h"

// A max-pool for training, whose windows are two pixels high and `window_width` wide, and do not
// overlap. Numbers of channels are multiples of kPanel. It stores no indices: finding each maximum
// again is quicker.

namespace crnn::model::kernels {

void max_pool_forward(FeatureMap x, int window_width, FeatureMap pooled, Threads threads);

/// `x_gradient` is laid out like x. Where values tie, the first takes all of the gradient.
void max_pool_backward(FeatureMap x, int window_width, FeatureMap pooled_gradient,
                       float* x_gradient, Threads threads);

}  // namespace crnn::model::kernels
