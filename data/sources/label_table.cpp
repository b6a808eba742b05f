#include "data/sources/label_table.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "data/image/decode.h"
#include "data/sources/csv_record.h"
#include "data/sources/table_layout.h"
#include "data/text/text_file.h"

namespace crnn {
namespace {

bool is_blank(std::string_view line, char separator) {
  return line.find_first_not_of(std::string{' ', '\t', '\n', separator}) == std::string_view::npos;
}

/// Whether a quoted label has run on into another row, as from an opening quotation mark.
bool swallows_a_row(std::string_view label, char separator) {
  take_line(label);
  return std::ranges::any_of(split(take_line(label), separator),
                             [](std::string_view cell) { return is_image_name(strip(cell)); });
}

/// The rows as a CSV reader sees them, and the evidence for and against a CSV writer.
struct QuotedReading {
  std::vector<LabelRow> rows;
  bool impossible = false;  ///< Some row is not what a writer would write.
  std::size_t quoted_labels = 0;
  int first_needed_quotes = 0;  ///< A line whose quotes only a writer would add.
};

QuotedReading read_quoted(const TableLayout& layout) {
  QuotedReading reading;
  const std::string special = {layout.separator, '"', '\n'};
  int next_line = layout.first_line;
  std::optional<std::size_t> cells;
  for (std::string_view rest = layout.body; !rest.empty();) {
    const std::string_view before = rest;
    auto record = take_csv_record(rest, layout.separator);
    const std::string_view written = before.substr(0, before.size() - rest.size());
    const int line = next_line;
    next_line += std::ranges::count(written, '\n');
    if (is_blank(written, layout.separator)) continue;
    // A writer gives every row the same number of cells.
    if (record && record->size() >= layout.columns) {
      reading.impossible |= cells.value_or(record->size()) != record->size();
      cells = record->size();
    }
    while (record && record->size() > layout.columns && strip(record->back().text).empty()) {
      record->pop_back();
    }
    if (!record || record->size() != layout.columns) {
      // A row that is too short is broken in either dialect, and says nothing about which it is.
      reading.impossible |= !record || record->size() > layout.columns;
      reading.rows.push_back({line, {}, {}});
      continue;
    }
    const CsvField& image = (*record)[layout.image];
    const CsvField& label = (*record)[layout.label];
    const bool has_special = label.text.find_first_of(special) != std::string::npos;
    reading.impossible |= has_special && !label.quoted;
    reading.impossible |= swallows_a_row(label.text, layout.separator);
    reading.quoted_labels += label.quoted ? 1 : 0;
    const bool needed = (has_special && label.quoted) || std::ranges::any_of(*record, [&](auto& f) {
                          return f.quoted && &f != &label;
                        });
    if (needed && reading.first_needed_quotes == 0) reading.first_needed_quotes = line;
    reading.rows.push_back({line, std::string(strip(image.text)), label.text});
  }
  return reading;
}

/// How many separators end every row: a spreadsheet's empty columns. One row alone is no pattern.
std::size_t empty_columns(const std::vector<std::string_view>& lines, const TableLayout& layout) {
  std::size_t common = SIZE_MAX;
  std::size_t rows = 0;
  for (const std::string_view line : lines) {
    const std::size_t cells = std::ranges::count(line, layout.separator) + 1;
    if (is_blank(line, layout.separator) || cells < layout.columns) continue;
    const std::size_t trailing = line.size() - 1 - line.find_last_not_of(layout.separator);
    common = std::min({common, trailing, cells - layout.columns});
    ++rows;
  }
  return rows > (layout.header_ends_in_separator ? 0 : 1) ? common : 0;
}

std::vector<LabelRow> read_verbatim(const TableLayout& layout, const std::string& source) {
  const std::vector<std::string_view> lines = split(layout.body, '\n');
  const std::size_t ignored = empty_columns(lines, layout);
  if (ignored > 0) {
    spdlog::info("{}: every row ends in '{}', which is read as an empty column", source,
                 layout.separator);
  }
  std::vector<LabelRow> rows;
  int number = layout.first_line - 1;
  for (const std::string_view line : lines) {
    ++number;
    if (is_blank(line, layout.separator)) continue;
    const auto cells = split(line, layout.separator);
    if (cells.size() < layout.columns) {
      rows.push_back({number, {}, {}});
      continue;
    }
    const std::size_t surplus = cells.size() - ignored - layout.columns;
    const std::string_view image =
        cells[layout.image + (layout.image > layout.label ? surplus : 0)];
    rows.push_back({number, std::string(strip(image)),
                    std::string(cells[layout.label].begin(), cells[layout.label + surplus].end())});
  }
  return rows;
}

}  // namespace

std::vector<LabelRow> parse_label_table(std::string_view text, const std::string& source,
                                        std::optional<bool> quoting) {
  const TableLayout layout = find_table_layout(text, source);
  QuotedReading reading = read_quoted(layout);
  const bool all_quoted = reading.quoted_labels > 1 && reading.quoted_labels == reading.rows.size();
  if (quoting.value_or(!reading.impossible && (reading.first_needed_quotes > 0 || all_quoted))) {
    spdlog::info("{}: read as quoted CSV; data.csv_quoting=false keeps the quotes as text", source);
    return std::move(reading.rows);
  }
  if (!quoting && reading.first_needed_quotes > 0) {
    spdlog::warn(
        "{}:{}: this row looks like quoted CSV but others do not, so quotes are kept as text; "
        "data.csv_quoting=true removes them",
        source, reading.first_needed_quotes);
  } else {
    spdlog::info("{}: read without CSV quoting, as EasyOCR reads it", source);
  }
  return read_verbatim(layout, source);
}

}  // namespace crnn
