#pragma once

#include <span>
#include <vector>

#include "model/page/finder/blocks.h"

namespace crnn::model {

/// Joins the lines that belong in one row of a table, a receipt or a form. With `all`, it joins
/// any that stand side by side.
std::vector<Strip> join_rows(std::span<const Strip> lines, bool all);

}  // namespace crnn::model
