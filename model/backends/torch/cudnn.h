#pragma once

#include <ATen/core/Tensor.h>

// What the network asks of cuDNN by name. The tests' stand-in device replaces cudnn.cpp.

namespace crnn::model {

/// Whether cuDNN has an LSTM in this type on the current card.
bool cudnn_lstm_supports(at::ScalarType type);

/// Moves an LSTM's tensors, four for each direction, into one buffer in cuDNN's layout. Otherwise
/// it would copy them into one at every call.
void flatten_lstm_weights(at::TensorList parameters);

}  // namespace crnn::model
