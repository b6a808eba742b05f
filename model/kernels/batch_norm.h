#pragma once

#include "model/kernels/buffer.h"
#include "model/kernels/threads.h"

// A batch norm in training, fused with the ReLU after it. Numbers of channels are multiples of
// kPanel. The results do not depend on the threads.

namespace crnn::model::kernels {

/// Each pointer is to an array with one value per channel.
struct BatchNorm {
  const float* scale;
  const float* bias;
  /// The batch's mean. The forward pass writes it, and the backward pass reads it.
  float* mean;
  float* variance;  ///< The batch's biased variance, written and read like `mean`.
  double epsilon;
  bool relu;
};

struct BatchNormGradients {
  float* x;
  float* scale;
  float* bias;
};

void batch_norm_forward(FeatureMap x, const BatchNorm& norm, float* y, Threads threads);

void batch_norm_backward(FeatureMap x, const BatchNorm& norm, const float* y_gradient,
                         BatchNormGradients gradients, Threads threads);

}  // namespace crnn::model::kernels
