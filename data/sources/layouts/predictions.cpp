// The CSV and TSV of `crnn predict`, so that corrected predictions can be trained on as they are.

#include <algorithm>
#include <ranges>

#include "data/sources/layouts/layout.h"
#include "data/sources/layouts/row_samples.h"
#include "data/sources/rows/csv_record.h"
#include "data/text/names.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

/// Returns the separator if the text starts with the header that `crnn predict` writes. A
/// spreadsheet may have saved it with another separator, or in quotes.
std::optional<char> separator_of_header(std::string_view text) {
  for (const char separator : {',', ';', '\t'}) {
    std::string_view line = text.substr(0, text.find('\n'));
    const auto cells = take_csv_record(line, separator);
    if (cells &&
        std::ranges::equal(*cells | std::views::take(4),
                           names("path", "text", "confidence", "error"), {}, &CsvField::text)) {
      return separator;
    }
  }
  return std::nullopt;
}

bool is_confidence(std::string_view cell) {
  return cell.size() == 6 && cell[1] == '.' &&
         std::ranges::count_if(cell, [](char c) { return c >= '0' && c <= '9'; }) == 5;
}

bool recognizes(const std::filesystem::path& folder, const std::string& name) {
  if (!has_extension(name, {".csv", ".tsv", ".txt"})) return false;
  const std::string head = peek_text(folder / name);
  std::string_view rest = head;
  if (separator_of_header(head)) return true;
  const auto cells = take_csv_record(rest, '\t');
  if (cells && cells->size() == 4) return (*cells)[1].text.empty() && (*cells)[2].text.empty();
  return cells && cells->size() == 3 && is_confidence(cells->back().text);
}

/// Removes the leading apostrophe that keeps a spreadsheet from taking the cell for a formula.
std::string unguarded(std::string cell) {
  const std::size_t start = cell.find_first_not_of('\'');
  if (start > 0 && start != std::string::npos && cell.find_first_of("=+-@\t\r") == start) {
    cell.erase(0, 1);
  }
  return cell;
}

void parse(std::string_view text, const std::string& /*source*/, const RowSink& sink) {
  const std::optional<char> separator = separator_of_header(text);
  const bool csv = separator.has_value();
  const std::size_t most_cells = csv ? std::ranges::count(take_line(text), *separator) + 1 : 4;
  for (int line = csv ? 2 : 1; !text.empty();) {
    const std::string_view before = text;
    const auto cells = take_csv_record(text, separator.value_or('\t'));
    const std::string_view written = before.substr(0, before.size() - text.size());
    if (cells && cells->size() >= 3 && cells->size() <= most_cells) {
      const auto cell = [&](int i) { return csv ? unguarded((*cells)[i].text) : (*cells)[i].text; };
      sink({line, cell(0), cell(1)});
    } else if (written != "\n") {
      sink({line, {}, {}});
    }
    line += std::ranges::count(written, '\n');
  }
}

void list(const FolderIndex& folder, std::span<const std::string> names,
          const ListingOptions& options, Listing& listing) {
  add_row_files(folder.path, names, options, listing, parse);
}

}  // namespace

const Layout kPredictions{"predictions", Layout::Evidence::hint, recognizes, list};

}  // namespace crnn::data
