#pragma once

#include <span>

#include <ATen/core/Tensor.h>

#include "model/backends/backend.h"
#include "model/kernels/threads.h"

namespace crnn::model {

/// A network's tensors by name, on one device.
using Tensors = std::map<std::string, at::Tensor>;

at::ScalarType scalar_type(Precision precision);

/// Copies the weights to `device`. Convolution weights are laid out channels-last.
Tensors to_tensors(const Weights& weights, at::Device device);
Array to_array(const at::Tensor& tensor);
Weights to_weights(const Tensors& tensors);

/// A view of a parameter or its gradient, with the dimensions permuted into the order in which the
/// parameter is stored.
inline at::Tensor in_memory_order(const at::Tensor& tensor) {
  return tensor.dim() == 4 ? tensor.permute({0, 2, 3, 1}) : tensor;
}

/// A view of the batch's bytes as [lines, height, width, channels]. Nothing is copied.
at::Tensor pixels_of(const data::ImageBatch& batch);

/// Queues a copy of a host tensor to `device`, without waiting for it. The host tensor may be freed
/// at once.
at::Tensor upload(const at::Tensor& tensor, at::Device device);

/// LibTorch's threads, for running our own tasks. A LibTorch operator that is called inside such a
/// task runs on one thread.
kernels::Threads torch_threads();

}  // namespace crnn::model
