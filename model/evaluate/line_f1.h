#pragma once

#include <cstddef>
#include <span>

#include "data/page/geometry.h"

namespace crnn::model {

/// Counts how many found lines are true ones.
struct LineCounts {
  std::size_t truths = 0;
  std::size_t found = 0;
  std::size_t matched = 0;

  /// Matches a page's lines one to one by their boxes. A pair shares 80% of its joint width, and
  /// half of the smaller height.
  void add(std::span<const data::Box> true_lines, std::span<const data::Box> found_lines);
  void add(const LineCounts& other);

  double precision() const { return found == 0 ? 0 : 1.0 * matched / found; }
  double recall() const { return truths == 0 ? 0 : 1.0 * matched / truths; }
  double f1() const { return truths + found == 0 ? 1 : 2.0 * matched / (truths + found); }
};

}  // namespace crnn::model
