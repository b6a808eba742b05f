#pragma once

#include <span>
#include <string>

#include "data/page/page.h"

// What the writers of ALTO, PAGE and hOCR share.

namespace crnn::app {

/// With U+FFFD for what XML cannot hold: most control characters, and bytes that are not UTF-8.
std::string xml_characters(std::string_view text);
/// The same as markup, for an element's content or a quoted attribute.
std::string xml_text(std::string_view text);

/// Whole and on the page, as `x,y x,y`, or with another `comma`.
std::string points_text(std::span<const cv::Point2d> points, char comma = ',');
std::vector<cv::Point2d> corners_of(const cv::Rect2d& box);

struct Block {
  cv::Rect box;
  std::span<const data::Page::Line> lines;
};
std::vector<Block> blocks_of(const data::Page& page);

/// The part on the page.
cv::Rect box_on(const data::Page& page, const data::Page::Line& line);

}  // namespace crnn::app
