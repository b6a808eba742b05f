#pragma once

#include <span>

#include <ATen/core/Tensor.h>

#include "model/backends/backend.h"
#include "model/kernels/threads.h"

namespace crnn::model {

/// A network's tensors by name, on one device.
using Tensors = std::map<std::string, at::Tensor>;

at::ScalarType scalar_type(Precision precision);

/// Copies, with convolution weights laid out channels-last.
Tensors to_tensors(const Weights& weights, at::Device device);
Array to_array(const at::Tensor& tensor);
Weights to_weights(const Tensors& tensors);

/// A parameter or its gradient, with the dimensions in the order that the parameter lies in memory.
inline at::Tensor in_memory_order(const at::Tensor& tensor) {
  return tensor.dim() == 4 ? tensor.permute({0, 2, 3, 1}) : tensor;
}

/// The batch's bytes, [lines, height, width, channels], on its own memory.
at::Tensor pixels_of(const data::ImageBatch& batch);

/// Queues a copy of a host tensor, which may then go, and does not wait for the device.
at::Tensor upload(const at::Tensor& tensor, at::Device device);

/// As many threads as LibTorch uses. Its operators run serially inside their tasks.
kernels::Threads torch_threads();

}  // namespace crnn::model
