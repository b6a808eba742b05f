#pragma once

#include <string>

#include "model/model.h"

namespace crnn::model {

/// An ONNX file from `image`, [batch, channels, height, width] in [-1, 1], to `logits`,
/// [batch, frames, classes]. Batch and width may vary. Its metadata is `to_metadata(model.spec)`.
std::string encode_onnx(const Model& model);

}  // namespace crnn::model
