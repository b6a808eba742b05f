#include "data/sources/rows/label_row.h"

#include <algorithm>
#include <set>

#include "data/image/codecs/header.h"
#include "data/text/names.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

// The usual column names, the likeliest first, without spaces, hyphens and underscores.
constexpr auto kImageFields =
    names("filename", "imagefilename", "image", "imagename", "imagepath", "imagefile", "img",
          "imgname", "imgpath", "file", "filepath", "path");
constexpr auto kLabelFields = names("words", "text", "transcription", "transcript", "label",
                                    "labels", "word", "gt", "groundtruth", "sentence", "caption");

std::string bare(std::string_view field) {
  std::string name = ascii_lower(field);
  std::erase_if(name, [](char c) { return c == '_' || c == ' ' || c == '-'; });
  return name;
}

std::vector<std::size_t> find_fields(const std::vector<std::string>& fields,
                                     std::span<const std::string_view> wanted) {
  std::vector<std::string> bare_fields(fields.size());
  std::ranges::transform(fields, bare_fields.begin(), bare);
  std::vector<std::size_t> positions;
  for (const std::string_view name : wanted) {
    const auto found = std::ranges::find(bare_fields, name);
    if (found != bare_fields.end()) positions.push_back(found - bare_fields.begin());
  }
  return positions;
}

/// Counts a field's distinct values. Returns 0 if all are short numbers, which may be counts.
std::size_t variety_of(const LabelField& field) {
  const auto is_count = [](const std::string& value) {
    return value.size() <= 3 && value.find_first_not_of("0123456789") == std::string::npos;
  };
  if (std::ranges::all_of(field.values, is_count)) return 0;
  return std::set(field.values.begin(), field.values.end()).size();
}

}  // namespace

bool names_an_image(std::string_view cell) {
  if (cell.starts_with("[\"") && cell.ends_with("\"]")) cell.remove_suffix(2);
  const std::string_view file = cell.substr(0, cell.rfind('#'));
  const bool names_a_part = file != cell && cell.find_first_of(" ,;\t|", file.size()) > cell.size();
  return is_image_name(cell) ||
         (names_a_part && (is_image_name(file) || has_extension(file, {".mdb", ".lmdb"})));
}

std::optional<std::size_t> find_image_field(const std::vector<std::string>& fields) {
  if (const auto usual = find_fields(fields, kImageFields); !usual.empty()) return usual.front();
  // Hugging Face accepts any column name that ends in `_file_name`.
  const auto found = std::ranges::find_if(
      fields, [](const std::string& field) { return field.ends_with("_file_name"); });
  return found == fields.end() ? std::nullopt : std::optional<std::size_t>(found - fields.begin());
}

std::vector<std::size_t> find_label_fields(const std::vector<std::string>& fields,
                                           const std::string& named) {
  if (named.empty()) return find_fields(fields, kLabelFields);
  const std::string name = bare(named);
  return find_fields(fields, std::array{std::string_view(name)});
}

std::size_t choose_label_field(std::span<const LabelField> fields, const std::string& source,
                               const Log& log) {
  if (fields.size() == 1) return 0;
  const std::size_t most = variety_of(*std::ranges::max_element(fields, {}, variety_of));
  const auto chosen = std::ranges::find_if(
      fields, [&](const LabelField& field) { return 2 * variety_of(field) >= most; });
  const LabelField& other = fields[chosen == fields.begin() ? 1 : 0];
  log.warn(
      "{0}: the labels are taken from '{1}', and not from '{2}'\n  data.label_column={2} "
      "(--label-column in eval) changes that",
      source, chosen->name, other.name);
  return chosen - fields.begin();
}

}  // namespace crnn::data
