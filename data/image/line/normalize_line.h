#pragma once

#include "data/image/line/scale.h"

namespace crnn::data {

/// Redraws the text of a line's image as dark ink on white: level, centred and of a standard size,
/// with a margin of a quarter of `height` at either end. docs/reference/normalization.md gives the
/// steps. If `average` is false, it shrinks bilinearly and not by area. Only the result's `pixels`,
/// `left` and `right` are set.
ScaledImage normalize_line(const Image& image, int height, bool average = true,
                           int version = kNormalizationVersion);

}  // namespace crnn::data
