#include "data/text/json_text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace crnn::data {

std::string json_text(const nlohmann::ordered_json& value) {
  const std::string text =
      value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
  // JSON does not escape the control characters U+007F to U+009F. In UTF-8, U+0080 to U+009F are
  // the byte C2 followed by the code point's value.
  std::string safe;
  for (const unsigned char byte : text) {
    const bool is_c1 = byte >= 0x80 && byte <= 0x9F && safe.ends_with('\xC2');
    if (is_c1) safe.pop_back();
    if (is_c1 || byte == 0x7F) {
      safe += fmt::format("\\u{:04x}", byte);
    } else {
      safe += static_cast<char>(byte);
    }
  }
  return safe;
}

}  // namespace crnn::data
