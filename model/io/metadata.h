#pragma once

#include <map>
#include <string>

#include "model/model.h"

namespace crnn::model {

/// The version of the model format that this program writes. It reads every earlier one too.
inline constexpr int kFormatVersion = 1;

/// String pairs, as both safetensors and ONNX store them. docs/formats.md lists the keys.
using Metadata = std::map<std::string, std::string>;

Metadata to_metadata(const ModelSpec& spec);

/// Throws InputError, naming `source`, if a key is missing or out of range.
ModelSpec spec_from_metadata(const Metadata& metadata, const std::string& source);

}  // namespace crnn::model
