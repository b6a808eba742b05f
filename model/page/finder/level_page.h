#pragma once

#include <vector>

#include <opencv2/core/mat.hpp>

#include "data/image/raster.h"

namespace crnn::model {

/// The height in pixels of a typical letter in a LevelPage.
inline constexpr int kLetterSize = 18;

/// A page that is binarised, deskewed, and scaled so that its letters are kLetterSize high.
struct LevelPage {
  cv::Mat ink;  ///< 255 on ink. Empty for a blank page.
  cv::Matx23d to_scan;
};

/// If `mirrored` is set, the page is also flipped left to right.
LevelPage level_page(const data::Image& scan, bool mirrored);

/// The bounding boxes of the ink's connected components.
std::vector<cv::Rect> blobs_of(const cv::Mat& ink);

}  // namespace crnn::model
