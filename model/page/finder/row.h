#pragma once

#include <vector>

#include <opencv2/core/types.hpp>

#include "data/page/geometry.h"

namespace crnn::model {

/// Letters that stand side by side on a level page: a line, or a piece of one.
class Row {
 public:
  /// `seed` numbers the layout library's line that it is from, and is -1 for ink outside any.
  Row(const cv::Rect& letter, int seed) : letters_{letter}, box_(letter), seed_(seed) {}

  void add(const cv::Rect& letter);
  void join(const Row& other);
  /// Takes in punctuation at either end, which does not shape the line.
  void reach(const cv::Rect& mark);

  const std::vector<cv::Rect>& letters() const { return letters_; }
  const cv::Rect& box() const { return box_; }
  int left() const { return box_.x; }
  int right() const { return box_.br().x; }
  int seed() const { return seed_; }
  /// The letters' median height.
  double size() const;
  /// The median centre of the letters nearest to `x`, which follows a curved line.
  double middle_at(double x) const;

  /// A band along the middle that holds the ascenders and descenders.
  data::LineShape shape() const;

 private:
  std::vector<cv::Rect> letters_;  // By their centres, from the left.
  cv::Rect box_;
  int seed_;
};

inline cv::Point2d centre_of(const cv::Rect& box) {
  return {box.x + box.width / 2.0, box.y + box.height / 2.0};
}

}  // namespace crnn::model
