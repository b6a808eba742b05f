#pragma once

#include <span>
#include <string>

#include "data/page/page.h"

// What the writers of ALTO, PAGE and hOCR share.

namespace crnn::data {

/// Replaces with U+FFFD what XML cannot hold: most control characters, and invalid UTF-8.
std::string xml_characters(std::string_view text);
/// Like `xml_characters`, and also escapes the text for an element's content or a quoted attribute.
std::string xml_text(std::string_view text);

/// Formats the points as `x,y x,y`, rounded to non-negative integers. `comma` separates x from y.
std::string points_text(std::span<const Point> points, char comma = ',');
/// Reads `x,y x,y` or `x y x y`. Empty if the text is anything else.
std::vector<Point> parse_points(std::string_view text);

}  // namespace crnn::data
