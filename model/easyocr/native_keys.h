#pragma once

#include <string>

#include "model/easyocr/checkpoint_facts.h"
#include "model/easyocr/options.h"
#include "model/model.h"

namespace crnn::model {

/// YAML lines such as `crnn.model.height: 32`, for how a model's lines and text are prepared.
/// EasyOCR ignores them.
std::string native_keys(const ModelSpec& spec);

/// Sets `facts` from such keys in a YAML or `opt.txt` that crnn wrote. Throws InputError.
void apply_native_keys(const EasyOcrOptions& options, CheckpointFacts& facts);

}  // namespace crnn::model
