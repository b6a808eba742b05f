#pragma once

#include <span>
#include <string_view>

namespace crnn::model {

/// A type of the numbers in a checkpoint.
struct ElementType {
  std::string_view name;   ///< The name of PyTorch's storage class.
  std::string_view dtype;  ///< Its name in a safetensors file.
  int size;                ///< In bytes.
  /// Null for integers, which can be in a checkpoint but cannot be weights.
  float (*to_float)(const char* bytes);
};

std::span<const ElementType> element_types();

}  // namespace crnn::model
