#include "model/easyocr/infer_architecture.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "data/system/input_error.h"
#include "model/families/easyocr_stages.h"

namespace crnn::model {
namespace {

constexpr const char* kSupported =
    "use a model with Transformation: None, FeatureExtraction: VGG or ResNet, and Prediction: CTC";

/// A network that EasyOCR has and we do not, known by part of a tensor's name.
struct OtherNetwork {
  std::string_view name_part;
  const char* description;
};

constexpr auto kOtherNetworks = std::to_array<OtherNetwork>({
    {"Transformation.", "a spatial transformer (Transformation: TPS)"},
    {".wgf_u.", "a gated recurrent CNN (FeatureExtraction: RCNN)"},
    {"Prediction.attention_cell.", "an attention decoder (Prediction: Attn)"},
    {"basenet.", "CRAFT, the text detector"},
});

void refuse_other_networks(const Weights& weights, const std::string& source) {
  for (const OtherNetwork& other : kOtherNetworks) {
    for (const auto& [name, array] : weights) {
      if (name.find(other.name_part) == std::string::npos) continue;
      throw InputError(source + ": tensor '" + name + "' belongs to " + other.description +
                           ", which is not supported",
                       kSupported);
    }
  }
}

bool has_prefix(const Weights& weights, std::string_view prefix) {
  return std::ranges::any_of(weights,
                             [&](const auto& entry) { return entry.first.starts_with(prefix); });
}

/// The EasyOCR family that has the most tensor names in common with `weights`. The names do not
/// depend on the network's size.
FamilyId likeliest_family(const Weights& weights) {
  const auto shared_names = [&](const Family& family) -> std::ptrdiff_t {
    if (family.easyocr_name.empty()) return -1;
    return std::ranges::count_if(list_tensors(family.describe({})),
                                 [&](const auto& entry) { return weights.contains(entry.first); });
  };
  return family_named(std::ranges::max(families(), {}, shared_names).name);
}

}  // namespace

Architecture infer_architecture(const Weights& weights, const std::string& source) {
  refuse_other_networks(weights, source);
  const auto size_of = [&](const std::string& name, std::size_t axis, int least) {
    const auto found = weights.find(name);
    if (found == weights.end()) {
      throw InputError(source + ": tensor '" + name + "' is missing", kSupported);
    }
    const Shape& shape = found->second.shape;
    if (axis >= shape.size() || shape[axis] < least) {
      throw InputError(source + ": tensor '" + name + "' needs a size of at least " +
                           std::to_string(least) + " on axis " + std::to_string(axis),
                       kSupported);
    }
    return static_cast<int>(shape[axis]);
  };

  Architecture architecture{likeliest_family(weights)};
  const Network names = network_of(architecture);
  const std::string first = names.features.convolutions().front()->name + ".weight";
  const std::string last = names.features.convolutions().back()->name + ".weight";

  architecture.input_channels = size_of(first, 1, 1);
  if (architecture.input_channels != 1 && architecture.input_channels != 3) {
    throw InputError(source + ": tensor '" + first + "' takes images of " +
                         std::to_string(architecture.input_channels) + " channels",
                     "use a model with input_channel: 1 (grey) or 3 (RGB)");
  }
  architecture.channels = size_of(last, 0, family_of(architecture).min_channels);
  architecture.hidden =
      has_prefix(weights, std::string(kEasyOcrSequence) + ".")
          ? size_of(names.sequence.front().lstm.direction(0).recurrent_weight, 1, 1)
          : 0;
  architecture.classes = size_of(names.head.weight(), 0, 2);
  check_weights(weights, network_of(architecture), source);
  return architecture;
}

}  // namespace crnn::model
