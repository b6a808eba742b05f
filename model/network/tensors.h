#pragma once

#include <span>

#include <ATen/core/Tensor.h>

#include "model/weights.h"

namespace crnn {

/// A network's tensors by name, on one device. The network itself is a function of these.
using Tensors = std::map<std::string, at::Tensor>;

/// Copies, with convolution weights laid out channels-last.
Tensors to_tensors(const Weights& weights, at::Device device);
Array to_array(const at::Tensor& tensor);
Weights to_weights(const Tensors& tensors);

/// A parameter or its gradient, with the dimensions in the order that the parameter lies in memory.
inline at::Tensor in_memory_order(const at::Tensor& tensor) {
  return tensor.dim() == 4 ? tensor.permute({0, 2, 3, 1}) : tensor;
}

/// A tensor on the caller's memory, which must outlive it and is not written.
at::Tensor view_bytes(std::span<const std::uint8_t> bytes, at::IntArrayRef shape);

}  // namespace crnn
