#pragma once

#include <span>
#include <string>

#include "data/page/page.h"

// What the writers of ALTO, PAGE and hOCR share.

namespace crnn::data {

/// With U+FFFD for what XML cannot hold: most control characters, and bytes that are not UTF-8.
std::string xml_characters(std::string_view text);
/// The same as markup, for an element's content or a quoted attribute.
std::string xml_text(std::string_view text);

/// Whole and on the page, as `x,y x,y`, or with another `comma`.
std::string points_text(std::span<const Point> points, char comma = ',');
/// Reads `x,y x,y` or `x y x y`. Empty if the text is anything else.
std::vector<Point> parse_points(std::string_view text);

}  // namespace crnn::data
