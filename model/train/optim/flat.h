#pragma once

#include <ATen/ops/cat.h>

#include "model/backends/torch/tensors.h"

// Many parameters' values end to end in one tensor, so that one operator serves them all.

namespace crnn::model {

/// In the order of a parameter's memory, and so a view if `tensor` is laid out like one.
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
