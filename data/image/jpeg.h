#pragma once

#include <opencv2/core/mat.hpp>

namespace crnn::data {

/// The image after a round trip through JPEG. One too wide for that format is returned as it is.
cv::Mat with_jpeg_artefacts(const cv::Mat& image, int quality);

}  // namespace crnn::data
