#pragma once

#include <vector>

#include <opencv2/core/mat.hpp>

#include "data/image/raster.h"

namespace crnn::model {

/// The height, in pixels, that a level page's commonest letters have.
inline constexpr int kLetterSize = 18;

/// A page's ink, turned so that its lines are level and scaled to kLetterSize.
struct LevelPage {
  cv::Mat ink;  ///< 255 on ink. Empty for a blank page.
  cv::Matx23d to_scan;
};

/// `mirrored` also swaps left and right.
LevelPage level_page(const data::Image& scan, bool mirrored);

/// The boxes of the connected pieces of ink.
std::vector<cv::Rect> blobs_of(const cv::Mat& ink);

}  // namespace crnn::model
