#pragma once

#include <string>

#include <opencv2/core/mat.hpp>

namespace crnn::data {

/// The PNG file of a grey or RGB image, with the `comment`, if any, near its start.
std::string encode_png(const cv::Mat& image, const std::string& comment = {});

}  // namespace crnn::data
