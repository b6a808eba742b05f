#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

// Labels and file names may contain control characters, which must not reach a terminal.

namespace crnn::app {

/// Serialises JSON on one line, with every control character escaped, and U+FFFD for bytes that are
/// not UTF-8.
std::string json_text(const nlohmann::ordered_json& value);

/// Makes `text` printable if standard output is a terminal, and otherwise returns it unchanged.
std::string for_standard_output(const std::string& text);

}  // namespace crnn::app
