#include "model/io/finder_file.h"

#include "data/system/file.h"
#include "model/families/finder_network.h"
#include "model/io/int8_weights.h"
#include "model/io/safetensors.h"

namespace crnn::model {

bool holds_finder(const std::string& file) {
  return data::read_head(file).find(std::string(R"("kind":")") + kFinderKind + '"') !=
         std::string::npos;
}

std::string encode_finder(const Weights& weights, bool int8) {
  Metadata metadata = metadata_of_kind(kFinderKind);
  if (int8) metadata["weights"] = "int8";
  return encode_safetensors(int8 ? quantize_weights(weights, finder_network()) : weights, metadata);
}

Weights parse_finder(std::string_view bytes, const std::string& source) {
  const TensorFile file = parse_safetensors(bytes, source);
  format_version_of(file.metadata, source);
  require_kind(file.metadata, kFinderKind, source);
  Weights weights = dequantize_weights(file.tensors, source);
  check_weights(weights, finder_network(), source);
  verify_checksum(file, source);
  return weights;
}

}  // namespace crnn::model
