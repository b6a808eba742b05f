#include "data/image/jpeg.h"

#include <vector>

#include <opencv2/imgcodecs.hpp>

namespace crnn::data {

cv::Mat with_jpeg_artefacts(const cv::Mat& image, int quality) {
  constexpr int kWidestJpeg = 65'500;
  if (image.cols > kWidestJpeg) return image;
  std::vector<uchar> bytes;
  cv::imencode(".jpg", image, bytes, {cv::IMWRITE_JPEG_QUALITY, quality});
  return cv::imdecode(bytes, cv::IMREAD_UNCHANGED);
}

}  // namespace crnn::data
