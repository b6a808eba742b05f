#pragma once

#include <vector>

#include "model/page/finder/blocks.h"

// What stands around a page's text, and would otherwise be taken for a part of it.

namespace crnn::model {

/// Joins a running head of three parts into one row, so that all of it comes before the columns.
std::vector<Strip> join_running_head(std::vector<Strip> lines);

/// Moves the ends of a facing page's lines out of `lines`, and returns them from top to bottom.
/// `touches_edge` says of each band whether it reaches the image's edge.
Indexes take_facing_page(std::vector<Strip>& lines, const std::vector<bool>& touches_edge);

/// The lines of a wide image, as two pages of prose if broad margins part them at about its middle.
/// Otherwise they stay together.
std::vector<std::vector<Strip>> pages_of_spread(std::vector<Strip> lines);

}  // namespace crnn::model
