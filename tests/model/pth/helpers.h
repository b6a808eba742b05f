#pragma once

#include <functional>
#include <numeric>
#include <string>

#include <gtest/gtest.h>

#include "data/io/input_error.h"
#include "model/architecture.h"

namespace crnn {

inline Array zeros(const Shape& shape) {
  const std::int64_t one = 1;
  return {shape,
          std::vector<float>(std::accumulate(shape.begin(), shape.end(), one, std::multiplies()))};
}

inline Weights zero_weights(const Architecture& architecture) {
  Weights weights;
  for (const auto& [name, shape] : tensor_shapes(architecture)) weights[name] = zeros(shape);
  return weights;
}

/// Whether `action` throws an InputError with `part` in its message.
inline testing::AssertionResult refuses(const std::function<void()>& action,
                                        const std::string& part) {
  try {
    action();
  } catch (const InputError& error) {
    if (std::string(error.what()).find(part) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "no '" << part << "' in: " << error.what();
  }
  return testing::AssertionFailure() << "accepted, but expected: " << part;
}

}  // namespace crnn
