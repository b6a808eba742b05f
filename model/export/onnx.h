#pragma once

#include <cstdint>
#include <string>

#include "model/model.h"

namespace crnn::model {

enum class OnnxInput : std::uint8_t {
  /// The bytes of one image of any size: [height, width], or [height, width, 3] for colour.
  pixels,
  /// [batch, channels, height, width] in [-1, 1], scaled to the model's height. It is not for a
  /// model that normalises its lines, which needs them at their own resolution.
  image,
};

/// An ONNX file from `input` to `logits`, [batch, frames, classes]. Its metadata is
/// `to_metadata(model.spec)`. Throws InputError.
std::string encode_onnx(const Model& model, OnnxInput input = OnnxInput::pixels);

}  // namespace crnn::model
