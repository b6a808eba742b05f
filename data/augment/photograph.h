#pragma once

#include "data/augment/wear.h"

// A line in colour, from its ink's coverage. The results are RGB in floats, from 0 to 255.

namespace crnn::data {

/// On a plain ground, which may be the darker of the two.
cv::Mat paint(const cv::Mat& line, const Wear& wear);

/// As on a sign that was photographed from the side, in uneven light.
cv::Mat photograph(const cv::Mat& line, const Wear& wear);

}  // namespace crnn::data
