#pragma once

#include <ATen/core/Tensor.h>

#include "model/weights.h"

namespace crnn {

/// A network's tensors by name, on one device. The network itself is a function of these.
using Tensors = std::map<std::string, at::Tensor>;

/// Copies, with convolution weights laid out channels-last.
Tensors to_tensors(const Weights& weights, at::Device device);
Array to_array(const at::Tensor& tensor);
Weights to_weights(const Tensors& tensors);

}  // namespace crnn
