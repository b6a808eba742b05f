#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "data/page/geometry.h"

namespace crnn::data {

/// Which pixels a line is, whatever its name. A fingerprint of 0 is unknown.
struct LineIdentity {
  std::uint64_t pixels = 0;  ///< The fingerprint of its own image, if it has one.
  std::uint64_t page = 0;    ///< The fingerprint of the page that it is on, or was cut from.
  Box box = {};              ///< On that page, in pixels.

  bool is_known() const { return pixels != 0 || page != 0; }
};

/// The comment by which the image of a cut line remembers its page and its box.
std::string origin_comment(const LineIdentity& line);

/// The `page` and `box` in the comment near the start of an image file, if it has one.
LineIdentity origin_in(std::string_view bytes);

/// Whether two boxes on one page mark the same line, though different tools may have drawn them.
bool mark_one_line(const Box& a, const Box& b);

}  // namespace crnn::data
