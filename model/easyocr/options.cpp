#include "model/easyocr/options.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "data/text/names.h"
#include "data/text/strings.h"
#include "data/text/yaml_text.h"

namespace crnn::model {
namespace {

constexpr auto kCharsetKeys = data::names("number", "symbol", "lang_char", "character");
constexpr auto kNameKeys =
    data::names("experiment_name", "exp_name", "train_data", "valid_data", "saved_model");
constexpr auto kDistinctiveKeys =
    data::names("train_data", "lang_char", "character", "experiment_name", "exp_name",
                "FeatureExtraction", "imgH", "num_iter", "character_list");

bool is_in(const auto& keys, std::string_view key) {
  return std::ranges::count(keys, key) > 0;
}

bool is_rule(std::string_view line) {
  return data::strip(line).starts_with("-----");
}

/// The text after `key:` on the first line that starts so.
std::optional<std::string_view> raw_value(const std::string& text, std::string_view key) {
  for (std::string_view line : data::split(text, '\n')) {
    line = data::strip(line);
    if (line.starts_with(key) && data::strip(line.substr(key.size())).starts_with(':')) {
      return data::strip(line.substr(line.find(':') + 1));
    }
  }
  return std::nullopt;
}

EasyOcrOption scalar_option(std::string_view value, const std::string& place) {
  const auto parts = data::split(value, '-');
  return {std::string(value), {parts.begin(), parts.end()}, place};
}

EasyOcrOption option_from(const YAML::Node& node, const std::string& place) {
  if (!node.IsSequence()) return scalar_option(node.IsScalar() ? node.Scalar() : "", place);
  EasyOcrOption option{{}, {}, place};
  for (const YAML::Node& item : node) {
    option.value += item.Scalar();
    option.items.push_back(item.Scalar());
  }
  return option;
}

EasyOcrOptions parse_as_yaml(const std::string& text, const std::string& source, const Host& host) {
  const YAML::Node root = data::parse_yaml(text, source);
  if (!root.IsMap()) throw InputError(source + ": not a map of keys and values");
  EasyOcrOptions options;
  for (const auto& entry : root) {
    const std::string key = entry.first.Scalar();
    const std::string place = fmt::format("{}:{}", source, entry.first.Mark().line + 1);
    const bool is_text = entry.second.IsScalar() && entry.second.Tag().size() <= 1;
    if (is_in(kCharsetKeys, key) && !is_text && !raw_value(text, key).value_or("").empty()) {
      throw InputError(fmt::format("{}: YAML does not read {} as text", place, key),
                       "put it in single quotes");
    }
    if (is_in(kCharsetKeys, key) && data::is_cut_by_comment(entry.second, text)) {
      host.log.warn("{}: YAML ends {} at the #; if that belongs to it, put it in single quotes",
                    place, key);
    }
    options[key] = key.starts_with(kNativePrefix) ? scalar_option(YAML::Dump(entry.second), place)
                                                  : option_from(entry.second, place);
    if (key != "network_params" || !entry.second.IsMap()) continue;
    for (const auto& size : entry.second) {
      options[key + "." + size.first.Scalar()] = option_from(size.second, place);
    }
  }
  return options;
}

/// An `opt.txt` dump quotes nothing, so a `#` or a trailing space is part of the charset.
EasyOcrOption dump_option(const std::string& key, std::string_view value,
                          const std::string& place) {
  if (value.starts_with(' ')) value.remove_prefix(1);
  if (is_in(kCharsetKeys, key) || key.starts_with(kNativePrefix))
    return scalar_option(value, place);
  if (!is_in(kNameKeys, key)) value = value.substr(0, value.find('#'));
  value = data::strip(value);
  const bool quoted =
      value.size() > 1 && value.find_first_of("'\"") == 0 && value.ends_with(value[0]);
  if (quoted) return scalar_option(value.substr(1, value.size() - 2), place);
  const bool is_list = value.starts_with('[') && !is_in(kNameKeys, key);
  return is_list ? option_from(data::parse_yaml(std::string(value), place), place)
                 : scalar_option(value, place);
}

std::vector<EasyOcrOptions> parse_as_dump(const std::string& text, const std::string& source) {
  std::vector<EasyOcrOptions> runs(1);
  int number = 0;
  for (const std::string_view line : data::split(text, '\n')) {
    const std::string place = fmt::format("{}:{}", source, ++number);
    if (is_rule(line) && !runs.back().empty()) runs.emplace_back();
    if (is_rule(line) || data::strip(line).empty() || data::strip(line).starts_with('#')) continue;
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) {
      throw InputError(place + ": the line is not `key: value`", "remove it, or start it with #");
    }
    const std::string key(data::strip(line.substr(0, colon)));
    runs.back()[key] = dump_option(key, line.substr(colon + 1), place);
  }
  if (runs.size() > 1 && runs.back().empty()) runs.pop_back();
  return runs;
}

}  // namespace

bool is_easyocr_config(const std::string& text) {
  return std::ranges::any_of(kDistinctiveKeys,
                             [&](auto key) { return raw_value(text, key).has_value(); });
}

std::vector<EasyOcrOptions> parse_easyocr_options(const std::string& text,
                                                  const std::string& source, const Host& host) {
  data::check_config_size(text, source);
  // People paste an `opt.txt` dump into a .yaml file, so the extension does not tell the format. A
  // quoted value does, because a dump never quotes.
  const bool quotes = std::ranges::any_of(
      data::names("number", "lang_char", "character"),
      [&](auto key) { return raw_value(text, key).value_or("").find_first_of("'\"") == 0; });
  const bool ruled = std::ranges::any_of(data::split(text, '\n'), is_rule);
  if (ruled || (!quotes && (raw_value(text, "num_class") || source.ends_with(".txt")))) {
    return parse_as_dump(text, source);
  }
  try {
    return {parse_as_yaml(text, source, host)};
  } catch (const data::UnclosedQuote&) {
    throw;
  } catch (const InputError& error) {
    if (quotes) throw;
    host.log.warn(
        "{}: not valid YAML, so it is read as an opt.txt dump, where nothing is quoted:\n  {}",
        source, data::split(error.what(), '\n').front());
    return parse_as_dump(text, source);
  }
}

Text configured_charset(const EasyOcrOptions& options, const Host& host) {
  const auto text_of = [&](const char* key) {
    return options.contains(key) ? data::from_utf8(options.at(key).value) : Text();
  };
  if (text_of("lang_char") == U"None") return {};
  Text built = text_of("number") + text_of("symbol") + text_of("lang_char");
  Text dumped = text_of("character");
  if (built.empty()) return dumped;
  if (dumped.empty() || dumped == built) return built;

  // An editor that trims lines takes the space off the end of `symbol`, but not out of `character`.
  const auto without_spaces = [](Text text) {
    std::erase(text, U' ');
    return text;
  };
  // An editor that pads lines adds spaces to all four keys. num_class reveals the true length.
  const auto fits = [&](const Text& text) {
    return data::to_utf8(text_of("num_class")) == std::to_string(text.size() + 1);
  };
  while (!fits(built) && !fits(dumped) && dumped.ends_with(U' ') &&
         dumped.find(U' ') + 1 < dumped.size())
    dumped.pop_back();
  const bool trimmed = (dumped.size() > built.size() || (fits(dumped) && !fits(built))) &&
                       without_spaces(built) == without_spaces(dumped);
  host.log.warn("{}: character differs from number + symbol + lang_char; using {}",
                options.at("character").place,
                trimmed ? "character, whose spaces an editor has left alone"
                        : "those three, as EasyOCR does");
  return trimmed ? dumped : built;
}

}  // namespace crnn::model
