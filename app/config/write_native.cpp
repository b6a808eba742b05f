#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "app/config/fields.h"
#include "app/config/native.h"

namespace crnn::app {
namespace {

void write(YAML::Emitter& out, const Section auto& section);

/// Always quoted, since other YAML readers would take `007` or `no` for something else.
void write(YAML::Emitter& out, const std::string& text) {
  if (text == "auto") {
    out << text;
  } else {
    out << YAML::DoubleQuoted << text;
  }
}

void write(YAML::Emitter& out, const Text& charset) {
  if (charset == U"auto") {
    out << YAML::Flow << YAML::BeginMap << "chars"
        << "auto" << YAML::EndMap;
  } else {
    write(out, data::to_utf8(charset));
  }
}

void write(YAML::Emitter& out, std::integral auto number) {
  out << number;
}

void write(YAML::Emitter& out, double number) {
  std::string text = fmt::format("{}", number);
  // YAML 1.1 readers take 1e-08 for text, and 1.0e-08 for a number.
  if (text.find('e') != std::string::npos && text.find('.') == std::string::npos) {
    text.insert(text.find('e'), ".0");
  }
  out << text;
}

template <typename Enum>
  requires std::is_enum_v<Enum>
void write(YAML::Emitter& out, Enum choice) {
  out << data::name_of(choice);
}

template <typename Item>
void write(YAML::Emitter& out, const std::vector<Item>& items) {
  out << (Section<Item> && !items.empty() ? YAML::Block : YAML::Flow) << YAML::BeginSeq;
  for (const Item& item : items) write(out, item);
  out << YAML::EndSeq;
}

template <typename T>
void write(YAML::Emitter& out, const std::optional<T>& maybe) {
  if (maybe) {
    write(out, *maybe);
  } else {
    out << "auto";
  }
}

void write(YAML::Emitter& out, const Section auto& section) {
  out << YAML::BeginMap;
  visit_fields(section, [&]<typename T>(const char* key, const T& member, Range = {}) {
    // Unused synth sections, and a source's empty strings, are left out.
    if constexpr (std::is_same_v<T, std::optional<data::SynthSettings>>) {
      if (!member) return;
    } else if constexpr (std::is_same_v<T, data::SynthSettings>) {
      if (member.text.empty()) return;
    } else if constexpr (std::is_same_v<T, std::string>) {
      if (member.empty() && std::is_same_v<decltype(section), const data::SourceOptions&>) return;
    }
    out << key;
    write(out, member);
  });
  out << YAML::EndMap;
}

/// A source without the keys that have their defaults, or just its path if that is all.
YAML::Node shortened(const YAML::Node& source) {
  YAML::Emitter out;
  write(out, data::SourceOptions());
  const YAML::Node defaults = YAML::Load(out.c_str());
  YAML::Node own;
  for (const auto& entry : source) {
    const YAML::Node usual = defaults[entry.first.Scalar()];
    if (!usual || YAML::Dump(usual) != YAML::Dump(entry.second)) own[entry.first] = entry.second;
  }
  return own.size() == 1 && source["path"] ? source["path"] : own;
}

std::string in_one_line(const YAML::Node& value) {
  YAML::Node shown = YAML::Clone(value);
  for (std::size_t i = 0; value.IsSequence() && i < value.size(); ++i) {
    if (value[i].IsMap()) shown[i] = shortened(value[i]);
  }
  shown.SetStyle(YAML::EmitterStyle::Flow);
  return YAML::Dump(shown);
}

void compare(const YAML::Node& before, const YAML::Node& after, const std::string& key,
             std::vector<ConfigChange>& changes) {
  if (before.IsMap() && after.IsMap()) {
    for (const auto& entry : after) {
      const std::string name = entry.first.Scalar();
      if (before[name]) compare(before[name], entry.second, key + "." + name, changes);
    }
    return;
  }
  const std::string was = in_one_line(before);
  const std::string now = in_one_line(after);
  if (was != now) changes.push_back({key.substr(1), was, now});
}

}  // namespace

std::vector<ConfigChange> find_changes(const Config& before, const Config& after) {
  std::vector<ConfigChange> changes;
  compare(YAML::Load(to_yaml(before)), YAML::Load(to_yaml(after)), "", changes);
  return changes;
}

std::string to_yaml(const Config& config) {
  YAML::Emitter out;
  write(out, config);
  return std::string(out.c_str()) + "\n";
}

}  // namespace crnn::app
