#pragma once

#include <ATen/core/Tensor.h>

#include "model/architecture.h"

// LibTorch's fp32 convolution already runs at the processor's peak, so only doing less arithmetic
// can beat it. This one does a quarter of the multiplications.

namespace crnn::winograd {

/// Whether `convolve` can do this unit's convolution of tensors like x.
bool suits(const at::Tensor& x, const ConvUnit& unit);

/// The 3x3 convolution with stride 1 and padding 1 of x [lines, inputs, height, width] with
/// kernel [outputs, inputs, 3, 3], for autograd too. The result is channels-last.
at::Tensor convolve(const at::Tensor& x, const at::Tensor& kernel);

/// `kernel` in the form that `convolve_prepared` takes, which has four times its size.
at::Tensor prepare(const at::Tensor& kernel);

/// The same convolution, without a gradient.
at::Tensor convolve_prepared(const at::Tensor& x, const at::Tensor& prepared);

}  // namespace crnn::winograd
