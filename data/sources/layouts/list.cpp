// A path, a space and the label on each line, as TRDG and MMOCR write them. Both may hold spaces,
// so the path ends at its image extension.

#include <algorithm>

#include "data/sources/layouts/layout.h"
#include "data/sources/layouts/row_samples.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

std::optional<std::string_view> image_of(std::string_view line) {
  constexpr std::size_t kLongestPath = 4096;
  for (std::size_t end = 1; end <= std::min(line.size(), kLongestPath); ++end) {
    const bool ends_word = end == line.size() || line[end] == ' ' || line[end] == '\t';
    if (ends_word && names_an_image(line.substr(0, end))) return line.substr(0, end);
  }
  return std::nullopt;
}

/// In `a.png , label` and `7;a.png ;label` the space is padding, and the file is a table.
bool is_row(std::string_view line) {
  const auto image = image_of(line);
  if (!image || !line.substr(image->size()).starts_with(' ')) return false;
  return strip(line.substr(image->size())).find_first_of(",;\t|") != 0 &&
         image->find('\t') == std::string_view::npos;
}

bool recognizes(const std::filesystem::path& folder, const std::string& name) {
  if (!has_extension(name, {".txt", ".lst", ".list"})) return false;
  const std::string head = peek_text(folder / name);
  std::vector<std::string_view> lines = split(head, '\n');
  std::erase_if(lines, [](std::string_view line) { return strip(line).empty(); });
  return !lines.empty() && 2 * std::ranges::count_if(lines, is_row) >= std::ssize(lines);
}

void parse(std::string_view text, const std::string& /*source*/, const RowSink& sink) {
  const bool has_ids =
      std::ranges::none_of(split(text.substr(0, 8192), '\n'),
                           [](std::string_view line) { return image_of(line).has_value(); });
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = strip(take_line(text));
    if (line.empty()) continue;
    const std::string_view image =
        image_of(line).value_or(has_ids ? line.substr(0, line.find_first_of(" \t")) : "");
    sink({number, std::string(image), std::string(line.substr(image.size()))});
  }
}

void list(const FolderIndex& folder, std::span<const std::string> names,
          const ListingOptions& options, Listing& listing) {
  add_row_files(folder.path, names, options, listing, parse);
}

}  // namespace

const Layout kList{"list", Layout::Evidence::hint, recognizes, list};

}  // namespace crnn::data
