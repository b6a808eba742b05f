#pragma once

#include "data/augment/wear.h"

// These functions make a colour image of a line from its ink coverage. The results are RGB in
// floats, from 0 to 255.

namespace crnn::data {

/// Draws the line in a random colour on a plain background, which may be darker than the text.
cv::Mat paint(const cv::Mat& line, const Wear& wear);

/// Draws the line like a sign that was photographed from the side, in uneven light.
cv::Mat photograph(const cv::Mat& line, const Wear& wear);

}  // namespace crnn::data
