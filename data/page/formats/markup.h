#pragma once

#include <span>
#include <string>

#include <pugixml.hpp>

#include "data/page/page.h"

// What the writers of ALTO, PAGE and hOCR share.

namespace crnn::data {

/// Replaces with U+FFFD what XML cannot hold: most control characters, and invalid UTF-8.
std::string xml_characters(std::string_view text);
/// Like `xml_characters`, and also escapes the text for an element's content or a quoted attribute.
std::string xml_text(std::string_view text);

/// Formats the points as `x,y x,y`, rounded to non-negative integers. `comma` separates x from y.
std::string points_text(std::span<const Point> points, char comma = ',');
/// The attribute, with a space before it, that says how a block's text is turned. Empty if it is
/// not.
std::string angle_attribute(const char* name, const Block& block);

/// Reads `x,y x,y` or `x y x y`. Empty if the text is anything else.
std::vector<Point> parse_points(std::string_view text);

/// What our ALTO and PAGE call the fingerprint of the scan that they describe.
inline constexpr const char* kFingerprintName = "crnn:pixels";

/// How PAGE's `custom` marks a line whose text is a person's. ALTO has the attribute CS for that.
inline constexpr std::string_view kTypedTag = "crnn {typed:true;}";

/// An element's name without its namespace prefix.
std::string_view local_name(pugi::xml_node element);

/// The children that have one of these local names.
std::vector<pugi::xml_node> children(pugi::xml_node parent,
                                     std::initializer_list<std::string_view> names);

}  // namespace crnn::data
