#pragma once

#include <string>

#include <opencv2/core/mat.hpp>

#include "data/image/preprocessing.h"

namespace crnn::data {

/// A line at the model's height.
struct ScaledImage {
  cv::Mat pixels;          ///< 8-bit, without the padding.
  int width = 0;           ///< With the padding that counts as part of the line.
  cv::Size original = {};  ///< Before scaling.
  /// Where `pixels` start and end, in shares of the original's width. They may reach past it.
  float left = 0;
  float right = 1;
};

/// Applies a model's preprocessing. Throws InputError, naming `source`, past kMaxWidth.
ScaledImage scale_image(const cv::Mat& image, const Preprocessing& preprocessing,
                        const std::string& source);

}  // namespace crnn::data
