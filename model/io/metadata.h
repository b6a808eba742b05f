#pragma once

#include <map>
#include <string>

#include "model/model.h"

namespace crnn::model {

/// String pairs, as both safetensors and ONNX store them. docs/formats.md lists the keys.
using Metadata = std::map<std::string, std::string>;

Metadata to_metadata(const ModelSpec& spec);
Metadata to_metadata(const Model& model);

/// Throws InputError, naming `source`, if a key is missing or out of range.
ModelSpec spec_from_metadata(const Metadata& metadata, const std::string& source);

/// The same for all of a model but its weights.
Model model_from_metadata(const Metadata& metadata, const std::string& source);

}  // namespace crnn::model
