#pragma once

#include <string_view>

#include "model/graph/weights.h"
#include "model/io/metadata.h"

namespace crnn::model {

/// The content of a safetensors file, with its tensors as fp32.
struct TensorFile {
  Weights tensors;
  Metadata metadata;
  /// Set if a tensor was converted to fp32, in which case the checksum no longer applies.
  bool converted = false;
};

/// Adds a checksum to the metadata.
std::string encode_safetensors(const Weights& tensors, Metadata metadata);

/// Throws InputError, naming `source`.
TensorFile parse_safetensors(std::string_view bytes, const std::string& source);

/// Throws InputError, naming `source`, if the file has a checksum that does not match.
void verify_checksum(const TensorFile& file, const std::string& source);

std::string encode_model(const Model& model);

/// Throws InputError, naming `source`, unless the file is a whole model.
Model parse_model(std::string_view bytes, const std::string& source);
Model model_from(TensorFile file, const std::string& source);

}  // namespace crnn::model
