#pragma once

#include "data/page/finder/layout_analysis.h"
#include "data/page/page.h"
#include "data/text/text_settings.h"

namespace crnn::data {

inline constexpr int kMaxLinesOnPage = 3000;

/// The lines of a scan in reading order, with their shapes and blocks. The layout library's lines
/// are cut at gutters, joined where they are fragments, and given the ink that it left out. Throws
/// InputError, without a place, past that limit.
std::vector<Page::Line> find_lines(const Image& scan, Direction direction, LayoutAnalysis analyse);

}  // namespace crnn::data
