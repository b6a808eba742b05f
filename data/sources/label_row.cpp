#include "data/sources/label_row.h"

#include <algorithm>
#include <span>

#include "data/text/names.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

// The likeliest first, without spaces, hyphens and underscores.
constexpr auto kImageFields =
    names("filename", "imagefilename", "image", "imagename", "imagepath", "imagefile", "img",
          "imgname", "imgpath", "file", "filepath", "path");
constexpr auto kLabelFields = names("words", "text", "transcription", "transcript", "label",
                                    "labels", "word", "gt", "groundtruth", "sentence", "caption");

std::optional<std::size_t> find_field(std::vector<std::string> fields,
                                      std::span<const std::string_view> wanted) {
  for (std::string& field : fields) {
    field = ascii_lower(field);
    std::erase_if(field, [](char c) { return c == '_' || c == ' ' || c == '-'; });
  }
  for (const std::string_view name : wanted) {
    const auto found = std::ranges::find(fields, name);
    if (found != fields.end()) return found - fields.begin();
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::size_t> find_image_field(const std::vector<std::string>& fields) {
  return find_field(fields, kImageFields);
}

std::optional<std::size_t> find_label_field(const std::vector<std::string>& fields) {
  return find_field(fields, kLabelFields);
}

}  // namespace crnn::data
