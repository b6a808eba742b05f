#pragma once

#include <string>

#include "model/graph/weights.h"

namespace crnn::model {

/// A checkpoint as EasyOCR's trainer would save it: a state dict with `module.` before each key
/// and a `num_batches_tracked` for each batch norm. It loads under `weights_only=True`.
std::string encode_pth(const Weights& weights);

}  // namespace crnn::model
