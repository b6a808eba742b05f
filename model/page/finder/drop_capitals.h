#pragma once

#include <vector>

#include "model/page/finder/blocks.h"

namespace crnn::model {

/// Puts each drop capital at the start of the first line beside it. By its baseline it would
/// belong to the last.
std::vector<Strip> join_drop_capitals(std::vector<Strip> lines);

}  // namespace crnn::model
