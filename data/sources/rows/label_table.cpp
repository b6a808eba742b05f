#include "data/sources/rows/label_table.h"

#include <algorithm>

#include "data/sources/rows/columns.h"
#include "data/sources/rows/csv_record.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

bool is_blank(std::string_view line, char separator) {
  return line.find_first_not_of(std::string{' ', '\t', '\n', separator}) == std::string_view::npos;
}

/// Whether a quoted label extends into the next row, as happens if a label merely starts with a
/// quotation mark.
bool swallows_a_row(std::string_view label, char separator) {
  take_line(label);
  return std::ranges::any_of(split(take_line(label), separator),
                             [](std::string_view cell) { return names_an_image(strip(cell)); });
}

/// The evidence on whether a file was written by a CSV writer, so that its quotes are syntax.
struct QuotedReading {
  std::size_t rows = 0;
  bool impossible = false;  ///< Some row could not have come from a CSV writer.
  std::size_t quoted_labels = 0;
  int first_needed_quotes = 0;  ///< The first line with quotes that only a writer would add.
  int first_quoted_label = 0;
  /// Whether some label with a comma is quoted, and whether some such label is not.
  bool quoted_comma = false;
  bool bare_comma = false;
};

/// Gives the rows as a CSV reader sees them.
QuotedReading read_quoted(const TableColumns& table, const RowSink& sink) {
  QuotedReading reading;
  const std::string special = {table.separator, '"', '\n'};
  int next_line = table.first_line;
  std::optional<std::size_t> cells;
  for (std::string_view rest = table.body; !rest.empty();) {
    const std::string_view before = rest;
    auto record = take_csv_record(rest, table.separator);
    const std::string_view written = before.substr(0, before.size() - rest.size());
    const int line = next_line;
    next_line += std::ranges::count(written, '\n');
    if (is_blank(written, table.separator)) continue;
    ++reading.rows;
    // A writer gives every row the same number of cells.
    if (record && record->size() >= table.columns) {
      reading.impossible |= cells.value_or(record->size()) != record->size();
      cells = record->size();
    }
    while (record && record->size() > table.columns && strip(record->back().text).empty()) {
      record->pop_back();
    }
    if (!record || record->size() != table.columns) {
      // A row that is too short is broken in either dialect, and says nothing about which it is.
      reading.impossible |= !record || record->size() > table.columns;
      sink({line, {}, {}});
      continue;
    }
    const CsvField& image = (*record)[table.image];
    const CsvField& label = (*record)[table.label];
    const bool has_special = label.text.find_first_of(special) != std::string::npos;
    reading.impossible |= has_special && !label.quoted;
    reading.impossible |= swallows_a_row(label.text, table.separator);
    reading.quoted_labels += label.quoted ? 1 : 0;
    if (label.quoted && reading.first_quoted_label == 0) reading.first_quoted_label = line;
    if (label.text.find(',') != std::string::npos) {
      (label.quoted ? reading.quoted_comma : reading.bare_comma) = true;
    }
    const bool needed = (has_special && label.quoted) || std::ranges::any_of(*record, [&](auto& f) {
                          return f.quoted && &f != &label;
                        });
    if (needed && reading.first_needed_quotes == 0) reading.first_needed_quotes = line;
    sink({line, std::string(strip(image.text)), label.text});
  }
  return reading;
}

/// Counts the separators that end every row, which are a spreadsheet's empty columns. A single row
/// is not enough evidence, unless the header ends in a separator too.
std::size_t empty_columns(const TableColumns& table) {
  std::size_t common = SIZE_MAX;
  std::size_t rows = 0;
  for (std::string_view rest = table.body; !rest.empty() && common > 0;) {
    const std::string_view line = take_line(rest);
    const std::size_t cells = std::ranges::count(line, table.separator) + 1;
    if (is_blank(line, table.separator) || cells < table.columns) continue;
    const std::size_t trailing = line.size() - 1 - line.find_last_not_of(table.separator);
    common = std::min({common, trailing, cells - table.columns});
    ++rows;
  }
  return rows > (table.header_ends_in_separator ? 0 : 1) ? common : 0;
}

void read_verbatim(const TableColumns& table, const std::string& source, const RowSink& sink,
                   const Log& log) {
  const std::size_t ignored = empty_columns(table);
  if (ignored > 0) {
    log.info("{}: every row ends in '{}', which is read as an empty column", source,
             table.separator);
  }
  int number = table.first_line;
  for (std::string_view rest = table.body; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (is_blank(line, table.separator)) continue;
    const auto cells = split(line, table.separator);
    const bool extra_tabs = table.separator == '\t' && cells.size() > table.columns &&
                            !strip({cells[table.columns].begin(), line.end()}).empty();
    if (cells.size() < table.columns || extra_tabs) {
      sink({number, {}, {}});
      continue;
    }
    const std::size_t surplus =
        table.separator == '\t' ? 0 : cells.size() - ignored - table.columns;
    const std::string_view image = cells[table.image + (table.image > table.label ? surplus : 0)];
    sink({number, std::string(strip(image)),
          std::string(cells[table.label].begin(), cells[table.label + surplus].end())});
  }
}

}  // namespace

void parse_label_table(std::string_view text, const std::string& source,
                       std::optional<bool> quoting, const RowSink& sink,
                       const std::string& label_column, const Log& log) {
  const TableColumns table = find_columns(text, source, label_column, log);
  const bool has_quotes = table.body.find('"') != std::string_view::npos;
  const QuotedReading reading =
      has_quotes ? read_quoted(table, [](const LabelRow&) {}) : QuotedReading();
  const bool all_quoted = reading.quoted_labels > 1 && reading.quoted_labels == reading.rows;
  const bool is_writers = reading.first_needed_quotes > 0 || all_quoted;
  // Excel quotes a cell with a comma even in tab-delimited text. The quotes could also be part of
  // the label, so this case gets a warning.
  const bool may_be_excels = reading.quoted_comma && !reading.bare_comma;
  if (quoting.value_or(!reading.impossible && (is_writers || may_be_excels))) {
    log.write(quoting || is_writers ? Log::Level::info : Log::Level::warning,
              "{}: read as quoted CSV; data.csv_quoting=false keeps the quotes as text", source);
    read_quoted(table, sink);
    return;
  }
  if (!quoting && !reading.impossible && reading.first_quoted_label > 0) {
    log.warn(
        "{}:{}: the quotes around this label are kept as text; data.csv_quoting=true removes them",
        source, reading.first_quoted_label);
  } else if (!quoting && reading.first_needed_quotes > 0) {
    log.warn(
        "{}:{}: this row looks like quoted CSV but others do not, so quotes are kept as text; "
        "data.csv_quoting=true removes them",
        source, reading.first_needed_quotes);
  } else {
    log.info("{}: read without CSV quoting, as EasyOCR reads it", source);
  }
  read_verbatim(table, source, sink, log);
}

}  // namespace crnn::data
