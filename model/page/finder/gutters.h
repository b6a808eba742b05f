#pragma once

#include <span>

#include <opencv2/core/mat.hpp>

namespace crnn::model {

/// Distinguishes a gutter (the white strip between two columns, or beside a marginal note) from a
/// wide word space.
class Gutters {
 public:
  Gutters(std::span<const cv::Rect> letters, cv::Size page);

  /// Follows the gap from `left` to `right` up and down from height `y` until ink blocks it, and
  /// counts the text lines that end or start at its edges.
  int lines_along(int left, int right, int y) const;

 private:
  bool has_letter(const cv::Rect& area) const;

  cv::Mat_<int> sums_;  // The integral image of the letters' boxes.
};

}  // namespace crnn::model
