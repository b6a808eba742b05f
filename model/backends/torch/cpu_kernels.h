#pragma once

#include <span>

#include <ATen/core/Tensor.h>

#include "model/graph/tensor_list.h"

// The kernels of model/kernels, wrapped as autograd functions for fp32 training on the CPU. Images
// are [lines, channels, height, width], and results are channels-last.

namespace crnn::model {

/// Like `at::bmm`, but uses our kernel for a batch of one fp32 matrix on the CPU. It does not
/// support autograd.
at::Tensor batched_product(const at::Tensor& left, const at::Tensor& right);
/// Like `batched_product`, for a result that is known to be symmetric. Our kernel then computes
/// only half of it.
at::Tensor symmetric_product(const at::Tensor& left, const at::Tensor& right);
/// Like `at::linear`, but uses our kernel for fp32 on the CPU. `bias` may be undefined.
at::Tensor linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias = {});

bool cpu_first_layer_applies(const at::Tensor& images, const ConvLayer& layer);
/// The first convolution, fused with its max-pool. The backward pass computes the gradient for
/// `kernel` only, and none for the images.
at::Tensor cpu_first_layer(const at::Tensor& images, const at::Tensor& kernel);

bool cpu_winograd_applies(const at::Tensor& x, const ConvLayer& layer);
at::Tensor cpu_winograd(const at::Tensor& x, const at::Tensor& kernel);

bool cpu_max_pool_applies(const at::Tensor& x, const Window& window);
at::Tensor cpu_max_pool(const at::Tensor& x, const Window& window);

/// A batch norm's tensors, each of shape [channels].
struct NormTensors {
  at::Tensor scale;
  at::Tensor bias;
  at::Tensor running_mean;
  at::Tensor running_variance;
};

bool cpu_batch_norm_applies(const at::Tensor& x);
/// Normalises by the batch's statistics, updates the running statistics, and applies ReLU if `relu`
/// is set.
at::Tensor cpu_batch_norm(const at::Tensor& x, const NormTensors& norm, double momentum, bool relu);

bool cpu_lstm_applies(const at::Tensor& x, std::int64_t hidden);
/// Runs a bidirectional LSTM over x [frames, lines, features], and returns
/// [frames, lines, 2 x hidden]. If `frames` gives the lines' lengths, the output is zero past each
/// line's end. `parameters` are in the order of `at::lstm`. The input projection runs in
/// `precision`, and everything else in fp32.
at::Tensor cpu_lstm(const at::Tensor& x, std::span<const at::Tensor> parameters,
                    std::vector<int> frames, at::ScalarType precision = at::kFloat);

}  // namespace crnn::model
