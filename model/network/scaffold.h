#pragma once

#include "model/architecture.h"
#include "model/weights.h"

// A network learns much faster with two things that EasyOCR's does not have: a batch norm for every
// convolution, and a second CTC head straight on the convolutions. They are tensors like any other
// while it trains, and `remove_scaffold` leaves exactly EasyOCR's network.

namespace crnn {

inline constexpr const char* kAuxiliaryHead = "scaffold.head";

/// The prefix of the added norm's tensors. It stands in for the unit's bias, and comes after the
/// max-pool, where it costs less. Its scale is stored as a logarithm, since only a positive scale
/// can be moved back through the pool.
std::string scaffold_norm_name(const ConvUnit& unit);

void add_scaffold_norms(Weights& weights, const Architecture& architecture);

/// The head starts with zero weights and the main head's bias.
void add_auxiliary_head(Weights& weights, const Architecture& architecture);

/// Folds the added norms into their convolutions, and drops the second head.
Weights remove_scaffold(Weights weights, const Architecture& architecture);

/// Like `check_weights`, for weights that may carry either part of the scaffold.
void check_scaffolded_weights(const Weights& weights, const Architecture& architecture,
                              const std::string& source);

}  // namespace crnn
