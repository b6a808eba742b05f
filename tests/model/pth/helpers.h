#pragma once

#include "model/families/table.h"
#include "tests/support/expect.h"

namespace crnn::model {

inline Array zeros(const Shape& shape) {
  return filled(shape, 0);
}

inline Weights zero_weights(const Architecture& architecture) {
  Weights weights;
  for (const auto& [name, info] : list_tensors(network_of(architecture)))
    weights[name] = zeros(info.shape);
  return weights;
}

}  // namespace crnn::model
