#pragma once

#include <map>
#include <string>

#include "model/model.h"

namespace crnn::model {

/// The newest version of the model format. Every earlier one is read too.
inline constexpr int kFormatVersion = 3;

/// The oldest version that can hold the model. It is written in that, for older programs' sake.
inline int format_version_of(const ModelSpec& spec) {
  return spec.preprocessing.normalize ? 2 : 1;
}
inline int format_version_of(const Model& model) {
  return model.int8 ? 3 : format_version_of(model.spec);
}

/// String pairs, as both safetensors and ONNX store them. docs/formats.md lists the keys.
using Metadata = std::map<std::string, std::string>;

Metadata to_metadata(const ModelSpec& spec);
Metadata to_metadata(const Model& model);

/// Throws InputError, naming `source`, if a key is missing or out of range.
ModelSpec spec_from_metadata(const Metadata& metadata, const std::string& source);

/// The same for all of a model but its weights.
Model model_from_metadata(const Metadata& metadata, const std::string& source);

}  // namespace crnn::model
