#include "model/io/metadata.h"

#include <charconv>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "data/system/input_error.h"

namespace crnn::model {
namespace {

using nlohmann::json;

constexpr int kMaxLayerSize = 1 << 16;

/// One JSON-valued entry of the metadata, with checked access to its fields.
class Section {
 public:
  Section(const Metadata& metadata, const std::string& key, const std::string& source)
      : place_(fmt::format("{}: the model's '{}'", source, key)) {
    if (metadata.contains(key)) value_ = json::parse(metadata.at(key), nullptr, false);
  }

  template <typename Number>
  Number number(const char* key, Number least, Number most) const {
    const json& value = field(key);
    const bool typed = std::is_integral_v<Number> ? value.is_number_integer() : value.is_number();
    if (!typed || value.get<double>() < least || value.get<double>() > most) refuse(key);
    return value.get<Number>();
  }

  template <typename Enum>
  Enum choice(const char* key) const {
    const json& value = field(key);
    const auto named =
        value.is_string() ? data::enum_named<Enum>(value.get<std::string>()) : std::nullopt;
    if (!named) refuse(key);
    return *named;
  }

  bool flag(const char* key) const {
    if (!field(key).is_boolean()) refuse(key);
    return field(key).get<bool>();
  }

  Text characters() const {
    if (!value_.is_array()) refuse("list");
    Text text;
    for (const json& item : value_) {
      const Text character = item.is_string() ? data::from_utf8(item.get<std::string>()) : Text();
      if (character.size() != 1) refuse("character");
      text += character;
    }
    return text;
  }

  [[noreturn]] void refuse(const char* key) const {
    throw InputError(fmt::format("{} has a missing or invalid {}", place_, key),
                     "the file is damaged; copy or train it again");
  }

 private:
  const json& field(const char* key) const {
    if (!value_.is_object() || !value_.contains(key)) refuse(key);
    return value_.at(key);
  }

  std::string place_;
  json value_;
};

}  // namespace

Metadata metadata_of_kind(const std::string& kind) {
  return {{"format", "crnn"}, {"format_version", std::to_string(kFormatVersion)}, {"kind", kind}};
}

int format_version_of(const Metadata& metadata, const std::string& source) {
  const auto entry = metadata.find("format_version");
  if (entry == metadata.end() || !metadata.contains("format") || metadata.at("format") != "crnn") {
    throw InputError(source + ": this safetensors file is not a crnn model",
                     "give a best.safetensors or last.safetensors from `crnn train`");
  }
  int version = 0;
  std::from_chars(entry->second.data(), entry->second.data() + entry->second.size(), version);
  if (version < 1 || version > kFormatVersion) {
    throw InputError(fmt::format("{}: the model has format version {}, and this program reads up "
                                 "to version {}",
                                 source, entry->second, kFormatVersion),
                     "update crnn");
  }
  return version;
}

void require_kind(const Metadata& metadata, const std::string& kind, const std::string& source) {
  const std::string found = metadata.contains("kind") ? metadata.at("kind") : kRecognizerKind;
  if (found == kind) return;
  throw InputError(
      fmt::format("{}: this model's kind is '{}', and a '{}' is needed here", source, found, kind));
}

Metadata to_metadata(const ModelSpec& spec) {
  const auto& [architecture, charset, text, preprocessing] = spec;
  json characters = json::array();
  for (const char32_t c : charset.characters()) characters.push_back(data::to_utf8(Text(1, c)));

  json image = {{"height", preprocessing.height},
                {"channels", preprocessing.channels},
                {"resize", data::name_of(preprocessing.filter)},
                {"max_width", preprocessing.max_width},
                {"padding", data::name_of(preprocessing.padding)},
                {"contrast", preprocessing.contrast},
                {"normalize", preprocessing.normalize}};
  if (preprocessing.normalize) image["normalization_version"] = preprocessing.normalization_version;
  Metadata metadata = metadata_of_kind(kRecognizerKind);
  metadata.insert({
      {"architecture", json{{"backbone", data::name_of(architecture.family)},
                            {"input_channels", architecture.input_channels},
                            {"channels", architecture.channels},
                            {"hidden", architecture.hidden}}
                           .dump()},
      {"charset", characters.dump()},
      {"text", json{{"normalize", data::name_of(text.normalize)},
                    {"direction", data::name_of(text.direction)},
                    {"lowercase", text.lowercase},
                    {"one_script", text.one_script}}
                   .dump()},
      {"preprocessing", image.dump()},
  });
  return metadata;
}

Metadata to_metadata(const Model& model) {
  Metadata metadata = to_metadata(model.spec);
  if (model.int8) metadata["weights"] = "int8";
  if (model.calibration) {
    const auto& [bias, log_odds, log_length] = model.calibration->weights;
    metadata["calibration"] = json{{"bias", bias},
                                   {"log_odds", log_odds},
                                   {"log_length", log_length},
                                   {"empty", model.calibration->empty}}
                                  .dump();
  }
  return metadata;
}

Model model_from_metadata(const Metadata& metadata, const std::string& source) {
  Model model{spec_from_metadata(metadata, source), {}};
  model.format_version = format_version_of(metadata, source);
  model.int8 = metadata.contains("weights") && metadata.at("weights") == "int8";
  if (metadata.contains("calibration")) {
    const Section section(metadata, "calibration", source);
    const auto weight = [&](const char* key) { return section.number(key, -1e3, 1e3); };
    model.calibration = {{weight("bias"), weight("log_odds"), weight("log_length")},
                         section.number("empty", 0.0, 1.0)};
  }
  return model;
}

ModelSpec spec_from_metadata(const Metadata& metadata, const std::string& source) {
  const int version = format_version_of(metadata, source);
  require_kind(metadata, kRecognizerKind, source);
  ModelSpec spec;
  spec.charset = data::Charset(Section(metadata, "charset", source).characters());

  const Section network(metadata, "architecture", source);
  spec.architecture = {network.choice<FamilyId>("backbone"), network.number("input_channels", 1, 3),
                       network.number("channels", 8, kMaxLayerSize),
                       network.number("hidden", 0, kMaxLayerSize), spec.charset.classes()};
  if (spec.architecture.input_channels == 2) network.refuse("input_channels");

  const Section text(metadata, "text", source);
  spec.text = {text.choice<data::Normalization>("normalize"),
               text.choice<data::Direction>("direction"), text.flag("lowercase"),
               version >= 4 && text.flag("one_script")};

  const Section image(metadata, "preprocessing", source);
  const Extent smallest = smallest_image(network_of(spec.architecture));
  const int channels = spec.architecture.input_channels;
  spec.preprocessing = {image.number("height", smallest.height, data::kMaxHeight),
                        image.number("channels", channels, channels),
                        image.choice<data::ResizeFilter>("resize"),
                        image.number("max_width", 0, data::kMaxWidth),
                        image.choice<data::Padding>("padding"),
                        image.number("contrast", 0.0, 1.0),
                        version >= 2 && image.flag("normalize")};
  if (spec.preprocessing.normalize) {
    spec.preprocessing.normalization_version =
        version < 4 ? 1 : image.number("normalization_version", 1, data::kNormalizationVersion);
  }
  if (spec.preprocessing.has_fixed_width() && spec.preprocessing.max_width < smallest.width) {
    image.refuse("max_width");
  }
  return spec;
}

}  // namespace crnn::model
