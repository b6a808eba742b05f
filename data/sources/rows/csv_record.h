#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crnn::data {

struct CsvField {
  std::string text;
  bool quoted = false;
};

/// Takes one RFC 4180 record, and its line end, off the front of `text`. A quote inside an unquoted
/// field is text. If a quoted field is malformed, takes one line and gives nothing.
std::optional<std::vector<CsvField>> take_csv_record(std::string_view& text, char separator);

}  // namespace crnn::data
