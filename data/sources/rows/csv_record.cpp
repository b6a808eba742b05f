#include "data/sources/rows/csv_record.h"

#include <algorithm>

#include "data/text/text_file.h"

namespace crnn::data {
namespace {

std::optional<CsvField> take_field(std::string_view& text, char separator) {
  const std::string ends = {separator, '\n'};
  const std::size_t start = std::min(text.find_first_not_of(' '), text.size());
  if (!text.substr(start).starts_with('"')) {
    CsvField field{std::string(text.substr(0, text.find_first_of(ends)))};
    text.remove_prefix(field.text.size());
    return field;
  }
  text.remove_prefix(start);
  CsvField field{.text = {}, .quoted = true};
  while (true) {
    const std::size_t close = text.find('"', 1);
    if (close == std::string_view::npos) return std::nullopt;
    field.text += text.substr(1, close - 1);
    text.remove_prefix(close + 1);
    if (!text.starts_with('"')) break;
    field.text += '"';
  }
  while (text.starts_with(' ')) text.remove_prefix(1);
  if (!text.empty() && ends.find(text.front()) == std::string::npos) return std::nullopt;
  return field;
}

}  // namespace

std::optional<std::vector<CsvField>> take_csv_record(std::string_view& text, char separator) {
  std::vector<CsvField> fields;
  std::string_view rest = text;
  while (auto field = take_field(rest, separator)) {
    fields.push_back(*std::move(field));
    const bool more = rest.starts_with(separator);
    if (!rest.empty()) rest.remove_prefix(1);
    if (!more) {
      text = rest;
      return fields;
    }
  }
  take_line(text);
  return std::nullopt;
}

}  // namespace crnn::data
