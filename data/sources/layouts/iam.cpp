// IAM's lines.txt, words.txt and sentences.txt. A row has an ID, the segmentation status (`ok` or
// `err`), some numbers, and the label with `|` for each space.

#include <algorithm>

#include "data/sources/layouts/layout.h"
#include "data/sources/layouts/row_samples.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

bool is_comment(std::string_view line) {
  return line.empty() || line.starts_with('#');
}

/// Parses a row such as `a01-000u-00 ok 154 19 408 746 1661 89 A|MOVE`. A sentence has a number
/// before its status, and a word has its part of speech in place of the last number.
LabelRow row_of(std::string_view line, int number) {
  constexpr std::size_t kFromStatusToLabel = 7;
  const std::vector<std::string_view> cells = split(line, ' ');
  for (const std::size_t status_column : {1, 2}) {
    if (cells.size() <= status_column + kFromStatusToLabel) break;
    const bool has_status = cells[status_column] == "ok" || cells[status_column] == "err";
    const auto is_number = [](std::string_view cell) {
      return !cell.empty() && cell.find_first_not_of("-0123456789") == std::string_view::npos;
    };
    if (!has_status ||
        !std::ranges::all_of(std::span(cells).subspan(status_column + 1, 5), is_number)) {
      continue;
    }
    std::string label(cells[status_column + kFromStatusToLabel].begin(), line.end());
    std::ranges::replace(label, '|', ' ');
    return {number, std::string(cells[0]), std::move(label)};
  }
  return {number, {}, {}};
}

bool recognizes(const std::filesystem::path& folder, const std::string& name) {
  if (!has_extension(name, {".txt"})) return false;
  const std::string head = peek_text(folder / name);
  const std::vector<std::string_view> lines = split(head, '\n');
  const auto first = std::ranges::find_if_not(lines, is_comment);
  return first != lines.end() && !row_of(*first, 0).image.empty();
}

void parse(std::string_view text, const std::string& /*source*/, const RowSink& sink) {
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = strip(take_line(text));
    if (!is_comment(line)) sink(row_of(line, number));
  }
}

void list(const FolderIndex& folder, std::span<const std::string> names,
          const ListingOptions& options, Listing& listing) {
  add_row_files(folder.path, names, options, listing, parse);
}

}  // namespace

const Layout kIam{"iam", Layout::Evidence::hint, recognizes, list};

}  // namespace crnn::data
