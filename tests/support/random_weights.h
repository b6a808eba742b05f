#pragma once

#include "data/system/random.h"
#include "model/families/table.h"
#include "model/graph/initialize.h"

namespace crnn::model {

/// Moves the biases and the norms' tensors off their neutral values, which would hide mistakes.
inline Weights with_random_vectors(Weights weights) {
  data::Random random{7};
  for (auto& [name, array] : weights) {
    if (array.shape.size() > 1) continue;
    for (float& value : array.values) value += static_cast<float>(random.within(0.3));
  }
  return weights;
}

inline Weights random_weights(const Network& network) {
  return with_random_vectors(
      initial_weights(network, std::vector<double>(network.head.outputs), 1));
}

}  // namespace crnn::model
