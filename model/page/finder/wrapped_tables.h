#pragma once

#include <span>
#include <vector>

#include "model/page/finder/blocks.h"

namespace crnn::model {

/// Finds the tables whose cells have several lines, and makes each of their rows one strip, which
/// goes cell by cell. Other lines stay as they are.
std::vector<Strip> join_wrapped_cells(std::span<const Strip> lines);

}  // namespace crnn::model
