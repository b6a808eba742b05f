#pragma once

#include <opencv2/core/mat.hpp>

#include "data/image/raster.h"

// For the code that prepares training data, and draws with OpenCV.

namespace crnn::data {

/// OpenCV warps only images whose sides are shorter than this.
inline constexpr int kWarpLimit = 32'767;

/// The image's own pixels, which the Mat must neither outlive nor change.
inline cv::Mat as_mat(const Image& image) {
  return {image.height, image.width, CV_8UC(image.channels),
          const_cast<std::uint8_t*>(image.samples.data())};
}

inline Image to_image(const cv::Mat& mat) {
  Image image({mat.cols, mat.rows}, mat.channels());
  mat.copyTo(as_mat(image));
  return image;
}

}  // namespace crnn::data
