#pragma once

#include "data/image/line/preprocessing.h"
#include "model/export/onnx_value.h"

namespace crnn::model {

/// `data::normalize_line` as a graph, for [batch, channels, rows, columns] from 0 to 255. The
/// result is as wide as the batch's longest line. It is accurate up to about three times the
/// model's height.
OnnxValue normalize_lines(const OnnxValue& images, const data::Preprocessing& preprocessing);

/// From [batch, 3, rows, columns] to one channel.
OnnxValue rgb_to_grey(const OnnxValue& images);

}  // namespace crnn::model
