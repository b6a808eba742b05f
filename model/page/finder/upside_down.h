#pragma once

#include <span>

#include "model/page/finder/trace_lines.h"

namespace crnn::model {

/// How much of the lines' length seems to be upside down, from 0 to 1.
double upside_down_share(std::span<const TracedLine> lines);

/// How much more the lines seem upside down than their mirror images do, in log odds. `mirrored` is
/// the mirrored map of their view.
///
/// Letters that hang from the line, as in Tibetan or Greek minuscule, seem upside down to the
/// network, but so do their mirror images. It tells the two apart only if it knows the letters.
double evidence_of_turning(std::span<const TracedLine> lines, const ViewMap& mirrored);

}  // namespace crnn::model
