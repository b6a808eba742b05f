#pragma once

#include <span>

#include "model/graph/tensor_list.h"

namespace crnn::model {

/// Random weights, scaled so that the signal keeps its size from layer to layer.
///
/// `class_counts` [classes] says how many frames each class is expected to take. The head's bias
/// starts at the logarithm of those frequencies, which spares the network the long first phase of
/// learning to predict blanks.
Weights initial_weights(const Network& network, std::span<const double> class_counts,
                        std::uint64_t seed);

}  // namespace crnn::model
