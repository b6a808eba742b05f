#pragma once

#include <map>
#include <string>

#include "model/model.h"

namespace crnn::model {

/// String pairs, as both safetensors and ONNX store them. docs/reference/formats.md lists the keys.
using Metadata = std::map<std::string, std::string>;

/// The `kind` of a model that turns a line's image into text. A file without a `kind` key is taken
/// to hold such a model.
inline constexpr const char* kRecognizerKind = "recognizer";

/// The keys that every model file of this `kind` has.
Metadata metadata_of_kind(const std::string& kind);

/// Throws InputError, naming `source`, unless the file is ours and this program can read it.
int format_version_of(const Metadata& metadata, const std::string& source);

/// Throws InputError, naming `source`, if the file holds another kind of model.
void require_kind(const Metadata& metadata, const std::string& kind, const std::string& source);

Metadata to_metadata(const ModelSpec& spec);
Metadata to_metadata(const Model& model);

/// Throws InputError, naming `source`, if a key is missing or out of range.
ModelSpec spec_from_metadata(const Metadata& metadata, const std::string& source);

/// Like `spec_from_metadata`, but returns a whole Model except for its weights.
Model model_from_metadata(const Metadata& metadata, const std::string& source);

}  // namespace crnn::model
