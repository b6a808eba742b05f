// PyLaia's and Kaldi's tables: an image's ID or name, and its label, which is most often spelt as
// tokens: `w0 r e d <space> b a r n`.

#include <algorithm>

#include "data/sources/layouts/layout.h"
#include "data/sources/layouts/row_samples.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

constexpr std::string_view kSpace = "<space>";

/// Takes the ID off the front of a row.
std::string_view take_id(std::string_view& row) {
  const std::string_view id = row.substr(0, row.find_first_of(" \t"));
  row = strip(row.substr(id.size()));
  return id;
}

/// Whether nine in ten of the labels' words are single characters, and most labels have several.
bool is_spelt_as_tokens(std::string_view text) {
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  std::size_t rows = 0;
  std::size_t words = 0;
  std::size_t tokens = 0;
  while (!text.empty()) {
    std::string_view row = strip(take_line(text));
    if (take_id(row).empty()) continue;
    ++rows;
    for (const std::string_view word : split(row, ' ')) {
      ++words;
      tokens += word == kSpace || std::ranges::count_if(word, starts_character) == 1 ? 1 : 0;
    }
  }
  return words > 2 * rows && 10 * tokens >= 9 * words;
}

bool recognizes(const std::filesystem::path& folder, const std::string& name) {
  if (!has_extension(name, {".txt", ".lst", ".list"})) return false;
  const std::string head = peek_text(folder / name);
  std::string_view rest = head;
  // If the row starts with an image's file name and not an ID, spaced letters may be the real
  // label, so `<space>` must occur too.
  return is_spelt_as_tokens(head) &&
         (head.find(kSpace) != std::string::npos ||
          std::ranges::none_of(split(take_id(rest), ','), names_an_image));
}

std::string joined(std::string_view tokens) {
  std::string label;
  for (const std::string_view token : split(tokens, ' ')) label += token == kSpace ? " " : token;
  return label;
}

void parse(std::string_view text, const std::string& source, const RowSink& sink, const Log& log) {
  const bool has_spaces = text.find(kSpace) != std::string_view::npos;
  const bool tokens = has_spaces || is_spelt_as_tokens(text);
  if (tokens) {
    log.write(has_spaces ? Log::Level::info : Log::Level::warning,
              "{}: its labels are spelt as tokens, which are joined; data.layout=list keeps them",
              source);
  }
  for (int number = 1; !text.empty(); ++number) {
    std::string_view row = strip(take_line(text));
    const std::string_view id = take_id(row);
    if (!id.empty()) sink({number, std::string(id), tokens ? joined(row) : std::string(row)});
  }
}

void list(const FolderIndex& folder, std::span<const std::string> names,
          const ListingOptions& options, Listing& listing) {
  add_row_files(folder.path, names, options, listing,
                [&](std::string_view text, const std::string& source, const RowSink& sink) {
                  parse(text, source, sink, options.log);
                });
}

}  // namespace

const Layout kPyLaia{"pylaia", Layout::Evidence::hint, recognizes, list};

}  // namespace crnn::data
