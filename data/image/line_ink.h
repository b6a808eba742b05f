#pragma once

#include <opencv2/core/mat.hpp>

// Tells a line's ink from its paper, whatever the polarity and the light. Images are one channel
// from 0 to 255, and a thumbnail is [kRows, cells x kCellWidth].

namespace crnn::data {

/// What all of an image's channels share.
struct InkLevels {
  float floor = 0;  ///< The darkness of the paper's own grain.
  cv::Mat1f level;  ///< [1, cells]: the darkness of a stroke, above that.
};

bool is_light_on_dark(const cv::Mat1f& thumbnail);

/// The tone that the image would have without its dark strokes, at a low resolution.
cv::Mat1f find_paper(const cv::Mat1f& thumbnail);

/// The share of the paper's light that each pixel lacks.
cv::Mat1f darkness_of(const cv::Mat1f& image, const cv::Mat1f& paper);

InkLevels find_ink_levels(const cv::Mat1f& thumbnail_darkness);

/// Turns darkness into ink, from 0 to 1.
void stretch_to_ink(cv::Mat1f& darkness, const InkLevels& levels);

}  // namespace crnn::data
