#pragma once

#include <span>
#include <vector>

#include "data/page/geometry.h"

namespace crnn::model {

using Indexes = std::vector<std::size_t>;

/// In heights, of which one holds about two letters. Prices and page numbers are no wider.
inline constexpr double kNarrowWidth = 5;

/// A line, or a row of several, on a page that has been levelled and reads from left to right.
struct Strip {
  std::vector<data::Point> baseline;
  double height = 0;
  Indexes lines;

  double left() const { return baseline.front().x; }
  double right() const { return baseline.back().x; }
  double width() const { return right() - left(); }
  double y_at(double x) const { return data::height_at(baseline, x); }
  double y() const { return y_at((left() + right()) / 2); }
};

/// Adds `line` at the row's right end.
void append_to_row(Strip& row, const Strip& line);

/// Strips that follow each other down the page.
struct Block {
  Indexes strips;
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;
  double height = 0;  ///< Of its first strip.

  double y() const { return (top + bottom) / 2; }
  void add(std::size_t index, const Strip& strip);
};

/// A block ends at a gap, at a change of size, and where columns split or merge. They are sorted by
/// their tops.
std::vector<Block> group_into_blocks(std::span<const Strip> strips);

/// A headline or a footnote may follow on from one column and yet reach over its neighbour. This
/// makes it a block of its own, since it is read before or after both. The blocks stay sorted.
std::vector<Block> split_overhangs(std::vector<Block> blocks, std::span<const Strip> strips);

/// Whether two spans, of text that is `height` high, are more than just touching.
bool overlap_across(double left, double right, double other_left, double other_right,
                    double height);

/// Whether one block is above the other, however far.
bool overlap(const Block& a, const Block& b);

/// Whether they share some of the page's height.
bool are_beside(const Block& a, const Block& b);

}  // namespace crnn::model
