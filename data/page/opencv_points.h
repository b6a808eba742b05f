#pragma once

#include <opencv2/core/types.hpp>

#include "data/page/geometry.h"

namespace crnn::data {

/// For OpenCV's functions. `CvPoint` is cv::Point, cv::Point2f or cv::Point2d.
template <typename CvPoint>
std::vector<CvPoint> to_opencv(std::span<const Point> points) {
  std::vector<CvPoint> converted;
  converted.reserve(points.size());
  for (const auto& [x, y] : points) converted.push_back(cv::Point2d(x, y));
  return converted;
}

}  // namespace crnn::data
