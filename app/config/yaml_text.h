#pragma once

#include <span>
#include <string>
#include <string_view>

#include <yaml-cpp/yaml.h>

namespace crnn {

/// Throws InputError with `source` and the line.
YAML::Node parse_yaml(const std::string& text, const std::string& source);

/// The candidate that is the likeliest meaning of a mistyped `word`.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

}  // namespace crnn
