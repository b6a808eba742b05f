// Tables with a separator: EasyOCR's labels.csv, Hugging Face's metadata.csv, and the lists of DTRB
// and PaddleOCR, which put a tab between path and label.

#include <algorithm>

#include "data/sources/layouts/layout.h"
#include "data/sources/layouts/row_samples.h"
#include "data/sources/rows/label_table.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

/// A list of images alone, such as a kraken manifest, is not a table.
bool has_image_and_more(std::string_view line) {
  std::vector<std::string> cells;
  while (!line.empty()) {
    const std::size_t end = std::min(line.find_first_of(",;\t|\""), line.size());
    if (const auto cell = strip(line.substr(0, end)); !cell.empty()) cells.emplace_back(cell);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  return cells.size() > 1 &&
         std::ranges::any_of(cells, [](const std::string& cell) { return names_an_image(cell); });
}

bool recognizes(const std::filesystem::path& folder, const std::string& name) {
  if (ascii_lower(name) == "labels.csv") return true;
  return has_extension(name, {".csv", ".tsv", ".txt"}) &&
         std::ranges::any_of(split(peek_text(folder / name), '\n'), has_image_and_more);
}

void list(const FolderIndex& folder, std::span<const std::string> names,
          const ListingOptions& options, Listing& listing) {
  add_row_files(folder.path, names, options, listing,
                [&](std::string_view text, const std::string& source, const RowSink& sink) {
                  parse_label_table(text, source, options.csv_quoting, sink, options.label_column,
                                    options.log);
                });
}

}  // namespace

const Layout kTable{"table", Layout::Evidence::hint, recognizes, list};

}  // namespace crnn::data
