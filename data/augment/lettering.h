#pragma once

#include "data/augment/wear.h"

// These functions give ink coverage (0 to 255) the effects of posters, slides and subtitles.

namespace crnn::data {

/// Hollow letters, of which only the edges are drawn.
cv::Mat outlined(const cv::Mat& ink, const Wear& wear);

cv::Mat with_drop_shadow(const cv::Mat& ink, const Wear& wear);

}  // namespace crnn::data
