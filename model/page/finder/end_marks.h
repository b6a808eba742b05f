#pragma once

#include <optional>

#include "data/page/line_band.h"

namespace crnn::model {

/// A minus sign, a dash or a bullet is so little ink that the network may end a line short of it.
/// If there is one just past the `end` of `band` on the grey page, this gives the point to which
/// the baseline must go on.
std::optional<data::Point> end_past_mark(const data::Image& page, const data::LineBand& band,
                                         data::Point end);

}  // namespace crnn::model
