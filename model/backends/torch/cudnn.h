#pragma once

#include <ATen/core/Tensor.h>

// The only calls that are specific to cuDNN. The tests' stand-in device replaces cudnn.cpp.

namespace crnn::model {

/// Whether cuDNN has an LSTM in this type on the current card.
bool cudnn_lstm_supports(at::ScalarType type);

/// Moves an LSTM's tensors, four for each direction, into one buffer in cuDNN's layout. Otherwise
/// cuDNN would copy them into such a buffer at every call.
void flatten_lstm_weights(at::TensorList parameters);

}  // namespace crnn::model
