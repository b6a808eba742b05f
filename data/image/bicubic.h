#pragma once

#include <opencv2/core/mat.hpp>

namespace crnn::data {

/// Resizes an 8-bit image to the very bytes that Pillow's bicubic filter gives. OpenCV's has
/// another kernel and does not widen it when shrinking, and EasyOCR's models were trained on this.
cv::Mat resize_like_pillow(const cv::Mat& image, cv::Size size);

}  // namespace crnn::data
