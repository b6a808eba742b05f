#pragma once

#include "data/page/page.h"
#include "data/text/text_settings.h"

namespace crnn::model {

inline constexpr int kMaxLinesOnPage = 3000;

/// The lines of a scan in reading order, with their shapes and blocks. The layout library's lines
/// are cut at gutters, joined where they are fragments, and given the ink that it left out. Throws
/// InputError, without a place, past that limit.
std::vector<data::Page::Line> find_lines(const data::Image& scan, data::Direction direction);

/// Throws InputError if this build cannot find lines, as `find_lines` would.
void require_line_finder();

}  // namespace crnn::model
