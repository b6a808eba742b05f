#include "app/output/saved_page.h"

#include <nlohmann/json.hpp>

namespace crnn::data {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resolution, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, x, y, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineShape, outline, baseline, rotation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Page::Word, text, glyphs, box, confidence, start, end, up)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Page::Line, shape, block, is_typed, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Page, source, number, pages_in_source, scan, size, resolution,
                                   fingerprint, lines, right_to_left)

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
