#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/page/geometry.h"

namespace crnn::data {

/// About how much of a line's height the bodies of its small letters take.
inline constexpr double kBodyOfLine = 0.36;

/// A line as the line finder sees it: a baseline, and how far the text reaches on either side.
struct LineBand {
  std::vector<Point> baseline;  ///< At least two points, from the left of the upright text.
  double ascent = 0;
  double descent = 0;

  double height() const { return ascent + descent; }
  double length() const { return (baseline.back() - baseline.front()).length(); }
  Point direction() const { return (baseline.back() - baseline.front()) * (1 / length()); }
  /// The same line in another image.
  LineBand moved(const Affine& map) const;
  /// The same strip of the page, taken for text that is the other way up.
  LineBand turned_over() const;
};

/// Measures a line's outline. If it has no usable baseline, one is put near the outline's foot.
/// Nothing if the outline encloses nothing.
std::optional<LineBand> band_of(const LineShape& shape);

/// The direction in which the lines run. Long ones count for more, since their slope is the surer.
Point mean_direction(std::span<const LineBand> bands);

LineShape shape_of(const LineBand& band);

/// Rounds the shape, and keeps it on the page. ALTO and PAGE hold only such points, and a line must
/// be the same when it is read back.
LineShape in_whole_pixels(LineShape shape, Size page);

}  // namespace crnn::data
