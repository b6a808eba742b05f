#include "data/image/png.h"

#include <vector>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace crnn::data {

std::string encode_png(const cv::Mat& image) {
  cv::Mat bgr;
  if (image.channels() == 3) cv::cvtColor(image, bgr, cv::COLOR_RGB2BGR);
  std::vector<uchar> png;
  cv::imencode(".png", bgr.empty() ? image : bgr, png);
  return {png.begin(), png.end()};
}

}  // namespace crnn::data
