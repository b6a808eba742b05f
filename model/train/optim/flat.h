#pragma once

#include <ATen/ops/cat.h>

#include "model/backends/torch/tensors.h"

// Helpers that concatenate many parameters into one flat tensor, so that one operator can process
// them all.

namespace crnn::model {

/// Flattens in the order that parameters are stored in, which is channels-last for convolutions.
/// The result is a view if `tensor` has that layout.
inline at::Tensor flattened(const at::Tensor& tensor) {
  return in_memory_order(tensor).flatten();
}

inline at::Tensor concatenated(std::vector<at::Tensor> tensors) {
  for (at::Tensor& tensor : tensors) tensor = flattened(tensor);
  return at::cat(tensors);
}

/// Consecutive views of `flat`, with the shapes and strides of the dense tensors `like`.
inline std::vector<at::Tensor> views_like(const at::Tensor& flat, at::TensorList like) {
  std::vector<at::Tensor> views;
  std::int64_t offset = flat.storage_offset();
  for (const at::Tensor& tensor : like) {
    views.push_back(flat.as_strided(tensor.sizes(), tensor.strides(), offset));
    offset += tensor.numel();
  }
  return views;
}

}  // namespace crnn::model
