#pragma once

#include "model/graph/tensor_list.h"

// A network learns much faster with two additions: a batch norm for every convolution that has
// none, and a second CTC head straight on the convolutions. A saved model has neither.
//
// The added norm replaces the convolution's bias, and comes after the max-pool, where it costs
// less. Its scale is stored as a logarithm, since only a positive scale commutes with the pool.

namespace crnn::model {

void add_training_norms(Weights& weights, const Network& network);

/// The auxiliary head starts with zero weights and the main head's bias.
void add_auxiliary_head(Weights& weights, const Network& network);

/// Returns `network` with each training layer that has tensors in `weights`.
Network with_training_layers(Network network, const Weights& weights);

/// Folds the added norms into their convolutions, and drops the second head.
Weights fold_training_layers(Weights weights, const Network& network);

}  // namespace crnn::model
