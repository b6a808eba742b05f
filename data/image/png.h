#pragma once

#include <string>

#include <opencv2/core/mat.hpp>

namespace crnn::data {

/// The PNG file of a grey or RGB image.
std::string encode_png(const cv::Mat& image);

}  // namespace crnn::data
