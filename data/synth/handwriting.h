#pragma once

#include "data/augment/wear.h"

namespace crnn::data {

/// Redraws `ink` as uneven handwriting. With `retrace`, pen strokes replace the font's strokes.
cv::Mat write_by_hand(const cv::Mat& ink, int em, bool retrace, Random& random);

}  // namespace crnn::data
