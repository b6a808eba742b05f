#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

// Labels and file names are users' text, and must not drive a terminal.

namespace crnn::app {

/// On one line, with every control character escaped, and U+FFFD for bytes that are not UTF-8.
std::string json_text(const nlohmann::ordered_json& value);

/// As it is, unless standard output is a terminal.
std::string for_standard_output(const std::string& text);

}  // namespace crnn::app
