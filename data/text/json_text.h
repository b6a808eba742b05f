#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

namespace crnn::data {

/// Serialises JSON on one line, with U+FFFD for bytes that are not UTF-8. Labels and file names may
/// hold control characters, which must not reach a terminal, so all are escaped.
std::string json_text(const nlohmann::ordered_json& value);

}  // namespace crnn::data
