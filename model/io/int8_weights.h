#pragma once

#include "model/graph/tensor_list.h"

// In an int8 file, each matrix and kernel NAME holds whole numbers from -127 to 127, and NAME.scale
// [outputs] holds what each output's numbers are multiplied by.

namespace crnn::model {

inline constexpr const char* kScaleSuffix = ".scale";

Weights quantize_weights(Weights weights, const Network& network);

/// Throws InputError, naming `source`, if a scale does not fit its tensor.
Weights dequantize_weights(Weights weights, const std::string& source);

}  // namespace crnn::model
