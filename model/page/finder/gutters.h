#pragma once

#include <span>

#include <opencv2/core/mat.hpp>

namespace crnn::model {

/// Tells the white between two columns, or beside a marginal note, from a wide space.
class Gutters {
 public:
  Gutters(std::span<const cv::Rect> letters, cv::Size page);

  /// How many lines above and below end or start in line with the gap from `left` to `right` at
  /// height `y`, with nothing in between.
  int lines_along(int left, int right, int y) const;

 private:
  bool has_letter(const cv::Rect& area) const;

  cv::Mat_<int> sums_;  // The integral image of the letters' boxes.
};

}  // namespace crnn::model
