#pragma once

#include "data/augment/wear.h"

namespace crnn::data {

/// Redraws `ink` in an uneven hand. With `retrace`, a pen's strokes take the place of the font's.
cv::Mat write_by_hand(const cv::Mat& ink, int em, bool retrace, Random& random);

}  // namespace crnn::data
