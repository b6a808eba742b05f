#pragma once

#include "data/image/line/scale.h"

namespace crnn::data {

/// The text of a line's image as dark ink on white, level, centred and of one size, with a quarter
/// of `height` free at either end. docs/normalization.md gives the steps. With `average` false it
/// shrinks bilinearly. Only the result's pixels and span are set.
ScaledImage normalize_line(const Image& image, int height, bool average = true,
                           int version = kNormalizationVersion);

}  // namespace crnn::data
