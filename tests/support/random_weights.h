#pragma once

#include "data/random.h"
#include "model/initialize.h"

namespace crnn {

/// Moves the biases and the norms' tensors off their neutral values, which would hide mistakes.
inline Weights with_random_vectors(Weights weights) {
  Random random{7};
  for (auto& [name, array] : weights) {
    if (array.shape.size() > 1) continue;
    for (float& value : array.values) value += static_cast<float>(random.within(0.3));
  }
  return weights;
}

inline Weights random_weights(const Architecture& architecture) {
  return with_random_vectors(
      initial_weights(architecture, std::vector<double>(architecture.classes), 1));
}

}  // namespace crnn
