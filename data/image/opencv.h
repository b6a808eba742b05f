#pragma once

#include <opencv2/core.hpp>

#include "data/image/raster.h"

// For the code that prepares training data, and draws with OpenCV.

namespace crnn::data {

/// OpenCV warps only images whose sides are shorter than this.
inline constexpr int kWarpLimit = 32'767;

/// Turns Intel's IPP off on this thread while it lives. On other makers' processors IPP runs CPUID
/// at every call, which in a virtual machine takes longer than the work on a line.
class WithoutIpp {
 public:
  WithoutIpp() { cv::ipp::setUseIPP(false); }
  ~WithoutIpp() { cv::ipp::setUseIPP(was_on_); }
  WithoutIpp(const WithoutIpp&) = delete;
  WithoutIpp& operator=(const WithoutIpp&) = delete;

 private:
  bool was_on_ = cv::ipp::useIPP();
};

/// Wraps the image's pixels without copying. The Mat must not outlive the image or change it.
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
