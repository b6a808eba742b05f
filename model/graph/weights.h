#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace crnn::model {

using Shape = std::vector<std::int64_t>;

/// A dense row-major fp32 tensor. Files and exporters use it, so that they build without LibTorch.
struct Array {
  Shape shape;
  std::vector<float> values;

  bool operator==(const Array&) const = default;
};

inline Array filled(const Shape& shape, float value) {
  std::size_t count = 1;
  for (const std::int64_t length : shape) count *= length;
  return {shape, std::vector<float>(count, value)};
}

/// Parameters and batch-norm statistics by name.
using Weights = std::map<std::string, Array>;

}  // namespace crnn::model
