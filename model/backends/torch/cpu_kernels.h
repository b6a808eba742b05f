#pragma once

#include <span>

#include <ATen/core/Tensor.h>

#include "model/graph/tensor_list.h"

// model/kernels as autograd functions, for training in fp32 on the CPU. Images are
// [lines, channels, height, width], and results are channels-last.

namespace crnn::model {

/// `at::bmm`, by our kernel for a batch of one if that applies. Not for autograd.
at::Tensor batched_product(const at::Tensor& left, const at::Tensor& right);
/// The same for a product that is known to be symmetric, of which our kernel computes one half.
at::Tensor symmetric_product(const at::Tensor& left, const at::Tensor& right);
/// `at::linear`, by our kernel if that applies. `bias` may be undefined.
at::Tensor linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias = {});

bool cpu_first_layer_applies(const at::Tensor& images, const ConvLayer& layer);
/// The convolution and its pool. Autograd gives the kernel's gradient alone.
at::Tensor cpu_first_layer(const at::Tensor& images, const at::Tensor& kernel);

bool cpu_winograd_applies(const at::Tensor& x, const ConvLayer& layer);
at::Tensor cpu_winograd(const at::Tensor& x, const at::Tensor& kernel);

bool cpu_max_pool_applies(const at::Tensor& x, const Window& window);
at::Tensor cpu_max_pool(const at::Tensor& x, const Window& window);

/// Each is [channels].
struct NormTensors {
  at::Tensor scale;
  at::Tensor bias;
  at::Tensor running_mean;
  at::Tensor running_variance;
};

bool cpu_batch_norm_applies(const at::Tensor& x);
/// Normalises by the batch's statistics, moves the running ones towards them, and applies ReLU if
/// `relu`.
at::Tensor cpu_batch_norm(const at::Tensor& x, const NormTensors& norm, double momentum, bool relu);

bool cpu_lstm_applies(const at::Tensor& x, std::int64_t hidden);
/// Runs both ways over x [frames, lines, features], and gives [frames, lines, 2 x hidden], with
/// zeros past each line's `frames` if those are given. `parameters` are as `at::lstm` takes them.
/// x is multiplied in `precision`, and all else is fp32.
at::Tensor cpu_lstm(const at::Tensor& x, std::span<const at::Tensor> parameters,
                    std::vector<int> frames, at::ScalarType precision = at::kFloat);

}  // namespace crnn::model
