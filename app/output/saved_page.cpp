#include "app/output/saved_page.h"

#include <nlohmann/json.hpp>

template <>
struct nlohmann::adl_serializer<std::optional<float>> {
  static void to_json(json& value, const std::optional<float>& number) {
    if (number) value = *number;
  }
  static void from_json(const json& value, std::optional<float>& number) {
    if (!value.is_null()) number = value.get<float>();
  }
};

namespace crnn::data {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resolution, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, x, y, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineShape, outline, baseline, rotation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Page::Word, text, glyphs, box, confidence, start, end, up)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Page::Line, id, text, shape, block, is_typed, is_read,
                                   confidence, calibrated_confidence, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Page, source, number, pages_in_source, scan, size, resolution,
                                   fingerprint, lines, lines_were_found, right_to_left)

}  // namespace crnn::data

namespace crnn::app {

std::string pack_page(const data::Page& page) {
  std::string bytes;
  nlohmann::json::to_cbor(page, bytes);
  return bytes;
}

data::Page unpack_page(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<data::Page>();
}

}  // namespace crnn::app
