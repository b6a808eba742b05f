#include "data/sources/labels_csv.h"

#include <algorithm>
#include <format>
#include <unordered_map>

#include "data/sources/label_table.h"
#include "data/text/text_file.h"

namespace crnn {
namespace fs = std::filesystem;

std::optional<fs::path> find_labels_csv(const Folder& folder) {
  const auto found = std::ranges::find_if(folder.files, [](const fs::path& file) {
    return ascii_lower(file.filename().string()) == "labels.csv";
  });
  return found == folder.files.end() ? std::nullopt : std::optional(*found);
}

void list_labels_csv(const fs::path& table, const ListingOptions& options, Listing& listing) {
  const std::string text = read_text_file(table, options.encoding);
  std::unordered_map<std::string, int> first_line_of;
  for (LabelRow& row : parse_label_table(text, table.string(), options.csv_quoting)) {
    const Place place{table.string(), row.line};
    if (row.image.empty()) {
      listing.rejected.push_back(
          {place, Fault::malformed_row, "the row does not hold an image name and a label"});
      continue;
    }
    std::ranges::replace(row.image, '\\', '/');
    const std::string image = (table.parent_path() / row.image).lexically_normal().string();
    if (const auto [first, added] = first_line_of.emplace(image, row.line); added) {
      listing.samples.push_back({image, from_utf8(row.label), place});
    } else {
      listing.rejected.push_back(
          {place, Fault::duplicate_row,
           std::format("{} is already listed on line {}", row.image, first->second)});
    }
  }
}

}  // namespace crnn
