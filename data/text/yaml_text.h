#pragma once

#include <span>
#include <string>
#include <string_view>

#include <yaml-cpp/yaml.h>

#include "data/system/input_error.h"

namespace crnn::data {

inline constexpr std::size_t kMaxYamlBytes = 4'000'000;  ///< Also the limit for an opt.txt.
inline constexpr std::size_t kMaxYamlDepth = 32;
inline constexpr std::size_t kMaxYamlValues = 200'000;

/// After an unclosed quote the rest of the file reads as one string, so none of it can be trusted.
struct UnclosedQuote : InputError {
  using InputError::InputError;
};

/// Throws InputError past kMaxYamlBytes.
void check_config_size(const std::string& text, const std::string& source);

/// Throws InputError with `source` and the line. The size limits apply with all aliases expanded.
YAML::Node parse_yaml(const std::string& text, const std::string& source);

/// Whether a scalar of `text` is unquoted, and followed by a comment that does not look like prose.
/// The user may then have meant the `#` as one of its characters.
bool is_cut_by_comment(const YAML::Node& node, const std::string& text);

/// The candidate that is the likeliest meaning of a mistyped `word`.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

}  // namespace crnn::data
