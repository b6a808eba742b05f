#pragma once

#include <ATen/core/Tensor.h>

#include "model/architecture.h"

// A VGG's first convolution has little arithmetic and the largest output of all, which the max-pool
// then reads once. Fused, that output never exists.

namespace crnn::cpu {

/// Whether `unit` is a 3x3 convolution of grey images and a 2x2 pool, with no norm between them.
bool first_layer_suits(const at::Tensor& images, const ConvUnit& unit);

/// Convolves images [lines, 1, height, width] with kernel [outputs, 1, 3, 3], and pools. The result
/// is channels-last. Autograd gives the kernel's gradient alone.
at::Tensor convolve_and_pool(const at::Tensor& images, const at::Tensor& kernel);

}  // namespace crnn::cpu
