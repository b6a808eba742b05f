#include "model/easyocr/native_keys.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "data/system/input_error.h"
#include "data/text/yaml_text.h"

namespace crnn::model {
namespace {

/// The one list of the keys, for writing and for reading.
void for_each_key(auto& image, auto& text, const auto& visit) {
  visit("model.height", image.height);
  visit("model.resize", image.filter);
  visit("model.max_width", image.max_width);
  visit("model.padding", image.padding);
  visit("model.contrast", image.contrast);
  visit("model.normalize", image.normalize);
  visit("model.normalization_version", image.normalization_version);
  visit("text.normalize", text.normalize);
  visit("text.direction", text.direction);
  visit("text.lowercase", text.lowercase);
  visit("text.one_script", text.one_script);
}

[[noreturn]] void refuse(const EasyOcrOptions::value_type& option) {
  throw InputError(
      fmt::format("{}: {} cannot be '{}'", option.second.place, option.first, option.second.value),
      "put back the value that crnn wrote, or export the model again");
}

template <typename Value>
Value parse(const EasyOcrOptions::value_type& option) {
  const YAML::Node node = data::parse_yaml(option.second.value, option.second.place);
  if constexpr (std::is_enum_v<Value>) {
    if (const auto named = data::enum_named<Value>(node.as<std::string>(""))) return *named;
  } else {
    if (Value value{}; YAML::convert<Value>::decode(node, value)) return value;
  }
  refuse(option);
}

std::string native_name(std::string_view key) {
  return fmt::format("{}{}", kNativePrefix, key);
}

}  // namespace

std::string native_keys(const ModelSpec& spec) {
  std::string yaml;
  for_each_key(spec.preprocessing, spec.text, [&]<typename Value>(const char* key, Value value) {
    if constexpr (std::is_enum_v<Value>) {
      yaml += fmt::format("{}: {}\n", native_name(key), data::name_of(value));
    } else {
      yaml += fmt::format("{}: {}\n", native_name(key), value);
    }
  });
  return yaml;
}

void apply_native_keys(const EasyOcrOptions& options, CheckpointFacts& facts) {
  data::Preprocessing& image = facts.preprocessing;
  // The earliest exports recorded line normalisation only among their network's parameters.
  if (const auto option = options.find("network_params.normalize_to_height");
      option != options.end()) {
    image = {.height = parse<int>(*option), .normalize = true};
  }
  image.normalization_version = 1;  // A file that does not state the version has version 1.
  for_each_key(image, facts.text, [&]<typename Value>(const char* key, Value& value) {
    const auto option = options.find(native_name(key));
    if (option == options.end()) return;
    value = parse<Value>(*option);
    const bool in_range = image.max_width >= 0 && image.max_width <= data::kMaxWidth &&
                          image.contrast >= 0 && image.contrast <= 1 &&
                          image.normalization_version >= 1 &&
                          image.normalization_version <= data::kNormalizationVersion;
    if (!in_range) refuse(*option);
  });
  if (!image.normalize) image.normalization_version = data::kNormalizationVersion;
  if (!image.has_fixed_width()) return;
  if (const auto width = options.find("imgW"); width != options.end() && image.max_width == 0) {
    image.max_width = parse<int>(*width);
  }
  if (image.max_width < data::kMinWidth || image.max_width > data::kMaxWidth) {
    refuse(*options.find(native_name("model.padding")));
  }
}

}  // namespace crnn::model
