#pragma once

#include "data/page/page.h"
#include "data/text/text_settings.h"

namespace crnn::model {

inline constexpr int kMaxLinesOnPage = 3000;

/// Finds the lines of a scan, in reading order, with their shapes and blocks. It starts from
/// Tesseract's lines, splits them at gutters, joins fragments, and adds the ink that Tesseract
/// missed. Throws InputError, without the page's name, if there are over kMaxLinesOnPage.
std::vector<data::Page::Line> find_lines(const data::Image& scan, data::Direction direction);

/// Throws InputError if this build cannot find lines, as `find_lines` would.
void require_line_finder();

}  // namespace crnn::model
