#pragma once

#include <opencv2/core/mat.hpp>

#include "data/synth/fonts.h"

namespace crnn {

/// Shapes and draws a line at `em` pixels to the em. The result is the ink's coverage, 0 to 255.
/// It is as wide as the ink, and at least as high as a line with capitals and descenders.
cv::Mat render_ink(TextView text, const Font& font, int em, bool right_to_left);

}  // namespace crnn
