#pragma once

#include <optional>

#include <nlohmann/json.hpp>

#include "data/page/segmentation.h"

namespace crnn::data {

nlohmann::ordered_json json_of(const Segmentation::Line& line);
/// Throws InputError, or nlohmann's exceptions.
Segmentation::Line line_from_json(const nlohmann::ordered_json& record);

/// What the image of a cut line remembers of its page, so that a review can show it there.
struct CutShape {
  Segmentation::Line line;
  Size page;
  std::size_t lines_on_page = 0;
};

/// It follows the `origin_comment`.
std::string shape_comment(const CutShape& shape);
/// Nothing if the PNG file has none.
std::optional<CutShape> shape_in(std::string_view bytes);

}  // namespace crnn::data
