#pragma once

#include <vector>

#include <opencv2/core/types.hpp>

#include "data/page/geometry.h"

namespace crnn::model {

/// Letters that stand side by side on a level page: a line, or a piece of one.
class Row {
 public:
  /// `seed` is the index of the LayoutLine that the letter belongs to, or -1 if it is outside all
  /// of them.
  Row(const cv::Rect& letter, int seed) : letters_{letter}, box_(letter), seed_(seed) {}

  void add(const cv::Rect& letter);
  void join(const Row& other);
  /// Widens the box to include a punctuation mark at either end. The mark does not affect the
  /// line's height or course.
  void reach(const cv::Rect& mark);

  const std::vector<cv::Rect>& letters() const { return letters_; }
  const cv::Rect& box() const { return box_; }
  int left() const { return box_.x; }
  int right() const { return box_.br().x; }
  int seed() const { return seed_; }
  /// The letters' median height.
  double size() const;
  /// The y of the centre line at `x`. It is the median over the nearest letters, so it follows a
  /// curved line.
  double middle_at(double x) const;

  /// The baseline, and an outline around the centre line that includes ascenders and descenders.
  data::LineShape shape() const;

 private:
  std::vector<cv::Rect> letters_;  // Sorted by their centres, from the left.
  cv::Rect box_;
  int seed_;
};

inline cv::Point2d centre_of(const cv::Rect& box) {
  return {box.x + box.width / 2.0, box.y + box.height / 2.0};
}

}  // namespace crnn::model
