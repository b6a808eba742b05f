#include "data/sources/rows/columns.h"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "data/sources/rows/csv_record.h"
#include "data/sources/rows/label_row.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

constexpr int kLinesToSearch = 20;
constexpr std::string_view kSeparators = ",;\t|";
constexpr const char* kRemedy = "start the file with the header filename,words";

/// Splits a line into cells, in lower case and without quotes. Empty cells at the end are dropped.
std::vector<std::string> cells(std::string_view line, char separator) {
  std::string_view rest = line;
  std::vector<std::string> result;
  if (const auto record = take_csv_record(rest, separator)) {
    for (const CsvField& field : *record) result.push_back(ascii_lower(strip(field.text)));
  } else {
    for (const auto piece : split(line, separator)) result.push_back(ascii_lower(strip(piece)));
  }
  while (!result.empty() && result.back().empty()) result.pop_back();
  return result;
}

std::size_t choose_label_column(const std::vector<std::string>& header,
                                const std::vector<std::size_t>& candidates, std::string_view body,
                                char separator, const std::string& source, const Log& log) {
  std::vector<LabelField> fields;
  fields.reserve(candidates.size());
  for (const std::size_t column : candidates) fields.push_back({header[column]});
  for (int i = 0; i < LabelField::kRowsToSample && !body.empty(); ++i) {
    const std::vector<std::string> row = cells(take_line(body), separator);
    if (row.size() != header.size()) continue;
    for (std::size_t j = 0; j < fields.size(); ++j) fields[j].values.push_back(row[candidates[j]]);
  }
  return candidates[choose_label_field(fields, source, log)];
}

std::optional<TableColumns> from_header(std::string_view line, std::string_view body,
                                        const std::string& source, const std::string& named,
                                        const Log& log) {
  for (const char separator : kSeparators) {
    const std::vector<std::string> header = cells(line, separator);
    const auto image = find_image_field(header);
    const std::vector<std::size_t> labels = find_label_fields(header, named);
    if (image && !labels.empty()) {
      const std::size_t label = choose_label_column(header, labels, body, separator, source, log);
      return TableColumns{separator, header.size(), *image, label, line.ends_with(separator), 0,
                          {}};
    }
  }
  return std::nullopt;
}

/// Infers the columns from a data row. The label is the rest of the row after the image's name, or
/// everything before the name if that comes last.
std::optional<TableColumns> from_row(std::string_view line) {
  std::optional<TableColumns> best;
  std::size_t best_length = 0;
  for (const char separator : kSeparators) {
    const std::vector<std::string> row = cells(line, separator);
    const auto found = std::ranges::find_if(row, [](auto& cell) { return names_an_image(cell); });
    if (found == row.end() || line.find(separator) == std::string_view::npos) continue;
    if (best && found->size() >= best_length) continue;
    best_length = found->size();
    const std::size_t image = found - row.begin();
    const bool label_first = image > 0 && image + 1 == row.size();
    best = label_first ? TableColumns{separator, 2, 1, 0, false, 0, {}}
                       : TableColumns{separator, image + 2, image, image + 1, false, 0, {}};
  }
  return best;
}

}  // namespace

TableColumns find_columns(std::string_view text, const std::string& source,
                          const std::string& label_column, const Log& log) {
  std::string_view above;
  for (int number = 1; number <= kLinesToSearch && !text.empty(); ++number) {
    const std::string_view from_here = text;
    const std::string_view line = take_line(text);
    if (auto layout = from_header(line, text, source, label_column, log)) {
      layout->first_line = number + 1;
      layout->body = text;
      return *layout;
    }
    if (auto layout = from_row(line)) {
      if (!label_column.empty()) {
        throw InputError(
            fmt::format("{}: no header names an image column and '{}'", source, label_column),
            "correct data.label_column, or the header");
      }
      // A label may hold commas, so extra cells prove more columns only under a header or with
      // tabs.
      const std::size_t count = cells(line, layout->separator).size();
      if (count > layout->columns &&
          (layout->separator == '\t' || cells(above, layout->separator).size() == count)) {
        throw InputError(
            fmt::format("{}:{}: cannot tell which column holds the labels", source, number),
            "name the two columns filename and words in a header, or set data.label_column");
      }
      layout->first_line = number;
      layout->body = from_here;
      return *layout;
    }
    if (line.find_first_not_of(" ,;\t") == std::string_view::npos) continue;
    above = line;
    log.info("{}:{}: read as a title or header, since it names no image", source, number);
  }
  throw InputError(source + ": found no row with an image name and a label", kRemedy);
}

}  // namespace crnn::data
