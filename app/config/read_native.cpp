#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "app/config/fields.h"
#include "app/config/native.h"
#include "data/sources/layouts/discover.h"
#include "data/system/input_error.h"
#include "data/text/character_sets.h"
#include "data/text/charset.h"
#include "data/text/text_file.h"
#include "data/text/yaml_text.h"

namespace crnn::app {
namespace {

/// A YAML value, and what an error about it needs to say.
struct Value {
  YAML::Node node;
  std::string key;
  std::string source;
  bool from_file = true;
  std::string encoding = "auto";  ///< For reading a charset file that is not UTF-8.

  Value child(const YAML::Node& inner, const std::string& name) const {
    return {inner, key.empty() || name.empty() ? key + name : key + "." + name, source, from_file,
            encoding};
  }

  [[noreturn]] void refuse(const std::string& cause, const std::string& remedy) const {
    const bool has_line = from_file && !node.Mark().is_null();
    throw InputError(fmt::format("{}{}: {}", source,
                                 has_line ? fmt::format(":{}", node.Mark().line + 1) : "", cause),
                     remedy);
  }

  /// Runs `work`, and adds the value's place to an InputError.
  auto placed(const auto& work) const {
    try {
      return work();
    } catch (const InputError& error) {
      refuse(error.what(), "");
    }
  }

  [[noreturn]] void expected(const std::string& what) const {
    const std::string found = node.IsScalar()     ? "'" + node.Scalar() + "'"
                              : node.IsSequence() ? "a list"
                              : node.IsMap()      ? "a map"
                                                  : "empty";
    refuse(fmt::format("{} is {}", key.empty() ? "the config" : key, found), "it must be " + what);
  }

  const std::string& text(const std::string& what) const {
    if (!node.IsScalar()) expected(what);
    // YAML takes an unquoted `!...` for a tag, and would drop it from the text.
    if (node.Tag().size() > 1) refuse(key + " starts with a YAML tag", "put it in single quotes");
    return node.Scalar();
  }

  /// The same value, parsed if it came from the command line written as a list or a map.
  Value structured() const {
    if (from_file || !node.IsScalar() || node.Scalar().find_first_of("[{") != 0) return *this;
    return child(data::parse_yaml(node.Scalar(), source), "");
  }
};

template <typename Names>
std::string one_of(const Names& choices) {
  std::string text = "one of";
  for (const auto& choice : choices) text += fmt::format(" {},", choice);
  text.pop_back();
  return text;
}

void read(const Value& value, Section auto& section, Range = {});
void read(const Value& value, data::SourceOptions& source, Range = {});

void read(const Value& value, std::string& text, Range = {}) {
  text = value.node.IsNull() ? "" : value.text("text");
  // A shell leaves the tilde in `data.train=~/lines`.
  const char* home = std::getenv("HOME");
  if (text.starts_with("~/") && home != nullptr) text.replace(0, 1, home);
  if (constexpr std::string_view kFolder = "$CONFIG_DIR/";
      value.from_file && text.starts_with(kFolder)) {
    text =
        (std::filesystem::path(value.source).parent_path() / text.substr(kFolder.size())).string();
  }
}

void read(const Value& value, bool& flag, Range = {}) {
  if (!YAML::convert<bool>::decode(value.node, flag)) value.expected("true or false");
}

template <typename Number>
  requires std::is_arithmetic_v<Number>
void read(const Value& value, Number& number, Range range = {}) {
  const std::string what =
      fmt::format("a {}number from {:g} to {:g}", std::is_integral_v<Number> ? "whole " : "",
                  range.least, range.most);
  std::string text(data::strip(value.text(what)));
  std::erase(text, '_');
  double parsed = NAN;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), parsed);
  const bool in_range = parsed >= range.least && parsed <= range.most;
  if (end != text.data() + text.size() || !in_range ||
      (std::is_integral_v<Number> && parsed != std::floor(parsed))) {
    value.expected(what);
  }
  number = static_cast<Number>(parsed);
}

template <typename Enum>
  requires std::is_enum_v<Enum>
void read(const Value& value, Enum& choice, Range = {}) {
  const std::string what = one_of(enum_names(choice));
  const auto named = data::enum_named<Enum>(data::ascii_lower(value.text(what)));
  if (!named) value.expected(what);
  choice = *named;
}

template <typename Item>
void read(const Value& written, std::vector<Item>& items, Range = {}) {
  const Value value = written.structured();
  items.clear();
  if (value.node.IsSequence()) {
    for (const YAML::Node& item : value.node) read(value.child(item, ""), items.emplace_back());
  } else if (!value.node.IsNull() && !(value.node.IsScalar() && value.node.Scalar().empty())) {
    read(value, items.emplace_back());
  }
}

Text read_charset_file(const std::string& file, const std::string& encoding) {
  data::check_encoding(encoding);
  return data::read_charset_file(file, encoding);
}

Text read_charset_parts(const Value& value) {
  Text characters;
  for (const auto& entry : value.node) {
    const std::string name = entry.first.Scalar();
    const Value part = value.child(entry.second, name);
    std::vector<std::string> items;
    if (name == "chars") {
      characters =
          data::merge_characters(characters, data::from_utf8(part.text("characters, in quotes")));
    } else if (name == "file" || name == "presets") {
      read(part, items);
    } else {
      part.refuse("unknown key " + part.key, "a charset has presets, chars and file");
    }
    for (const std::string& item : items) {
      characters = data::merge_characters(
          characters, name == "file" ? read_charset_file(item, value.encoding)
                                     : part.placed([&] { return Text(data::preset_named(item)); }));
    }
  }
  return characters;
}

void read(const Value& value, Text& charset, Range = {}) {
  // On the command line a charset may contain "{}[]", so it is parsed as a map only if it has one
  // of the map's keys.
  const std::string literal = value.node.IsScalar() ? value.node.Scalar() : "";
  const bool names_a_part =
      std::ranges::any_of(data::names("presets:", "chars:", "file:"), [&](auto part) {
        return literal.starts_with('{') && literal.find(part) != std::string::npos;
      });
  const Value parts = names_a_part ? value.structured() : value;
  const std::string what = "auto, the characters in single quotes, or {presets, chars, file}";
  charset = parts.node.IsMap() ? read_charset_parts(parts) : data::from_utf8(value.text(what));
  if (charset.empty()) value.expected(what);
  if (!parts.node.IsMap())
    value.placed([&] {
      data::refuse_bare_preset_names(literal, "write it as in {presets: [latin, digits]}");
    });
}

template <typename T>
void read(const Value& value, std::optional<T>& maybe, Range range = {}) {
  // YAML reads a charset that starts with '#' as a comment. That empty value must be an error, and
  // not `auto`.
  const bool empty = value.node.IsNull() && !std::is_same_v<T, Text>;
  if (empty || (value.node.IsScalar() && value.node.Scalar() == "auto")) {
    maybe.reset();
  } else {
    read(value, maybe.emplace(), range);
  }
}

void collect_keys(const Section auto& section, const std::string& prefix,
                  std::vector<std::string>& keys) {
  visit_fields(section, [&]<typename T>(const char* key, const T& member, Range = {}) {
    keys.push_back(prefix + key);
    if constexpr (Section<T>) collect_keys(member, prefix + key + ".", keys);
  });
}

/// Sets the member at `path`, which may be dotted. False if there is none.
bool read_path(const Value& value, Section auto& section, std::string_view path) {
  const std::string_view head = path.substr(0, path.find('.'));
  bool found = false;
  visit_fields(section, [&]<typename T>(const char* key, T& member, Range range = {}) {
    if (key == path) {
      read(value, member, range);
      found = true;
    } else if constexpr (Section<T>) {
      if (key == head) found = read_path(value, member, path.substr(head.size() + 1));
    }
  });
  return found;
}

void check_layout(const Value& value) {
  const std::vector<std::string> known = data::layout_names();
  if (std::ranges::count(known, value.text(one_of(known))) == 0) value.expected(one_of(known));
}

void read_member(const Value& value, const Value& name, Section auto& section) {
  const std::string& path = name.node.Scalar();
  if (value.key.ends_with(".layout")) check_layout(value);
  if (read_path(value, section, path)) return;
  std::vector<std::string> keys;
  collect_keys(section, value.key.substr(0, value.key.size() - path.size()), keys);
  if (value.key.find('.') == value.key.rfind('.')) collect_keys(Config(), "", keys);
  name.refuse("unknown key " + value.key.substr(0, 200),
              fmt::format("did you mean {}?", data::nearest(value.key, keys)));
}

void read_members(const Value& written, Section auto& section) {
  const Value value = written.structured();
  if (value.node.IsNull()) return;
  if (!value.node.IsMap()) value.expected("a map of keys and values");
  std::set<std::string> seen;
  for (const auto& entry : value.node) {
    const Value name = value.child(entry.first, entry.first.Scalar());
    if (!seen.insert(name.key).second) name.refuse(name.key + " is set twice", "remove one");
    read_member(value.child(entry.second, entry.first.Scalar()), name, section);
  }
}

void read(const Value& value, Section auto& section, Range) {
  read_members(value, section);
}

void read(const Value& value, data::SourceOptions& source, Range) {
  if (value.node.IsScalar()) {
    read(value, source.path);
  } else {
    read_members(value, source);
  }
  if (source.path.empty() != source.synth.has_value()) {
    value.refuse(value.key + " has a source with both or neither of path and synth", "give one");
  }
}

/// The value at a dotted path, whether the text nests its keys or dots them. Null if there is none.
YAML::Node find_value(const YAML::Node& map, const std::string& path) {
  if (!map.IsMap()) return {};
  if (map[path]) return map[path];
  const std::size_t dot = path.find('.');
  if (dot == std::string::npos || !map[path.substr(0, dot)]) return {};
  return find_value(map[path.substr(0, dot)], path.substr(dot + 1));
}

void warn_of_cut_charset(const YAML::Node& root, const std::string& yaml, const std::string& source,
                         const Log& log) {
  for (const char* path : {"text.charset", "text.charset.chars"}) {
    const YAML::Node node = find_value(root, path);
    if (!data::is_cut_by_comment(node, yaml) || node.Scalar() == "auto") continue;
    log.warn("{}:{}: YAML ends {} at the #; if that belongs to it, put it in single quotes", source,
             node.Mark().line + 1, path);
  }
}

}  // namespace

std::vector<std::string> config_keys() {
  std::vector<std::string> keys;
  collect_keys(Config(), "", keys);
  return keys;
}

void apply_yaml(Config& config, const std::string& yaml, const std::string& source,
                const std::optional<std::string>& encoding, const Log& log) {
  const YAML::Node root = data::parse_yaml(yaml, source);
  const YAML::Node own = find_value(root, "data.encoding");
  read({root, "", source, true, encoding.value_or(own.IsScalar() ? own.Scalar() : "auto")}, config);
  warn_of_cut_charset(root, yaml, source, log);
}

void apply_setting(Config& config, const std::string& key, const std::string& value,
                   const std::string& place) {
  read_member({YAML::Node(value), key, place, false, config.data.encoding},
              {YAML::Node(key), key, place, false}, config);
}

}  // namespace crnn::app
