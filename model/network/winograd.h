#pragma once

#include <ATen/core/Tensor.h>

#include "model/architecture.h"

// LibTorch's fp32 convolution already runs at the processor's peak, so only doing less arithmetic
// can beat it. This one does a quarter of the multiplications.

namespace crnn::winograd {

/// Whether `convolve` can do this convolution, and is the faster way.
bool suits(const at::Tensor& x, const at::Tensor& kernel, const Window& window);

/// The 3x3 convolution with stride 1 and padding 1 of x [lines, inputs, height, width] with
/// kernel [outputs, inputs, 3, 3], for autograd too. The result is channels-last.
at::Tensor convolve(const at::Tensor& x, const at::Tensor& kernel);

}  // namespace crnn::winograd
