#pragma once

#include <algorithm>

#include "data/page/line_band.h"

namespace crnn::model {

/// Whether the point is between these fractions of the line's ascent and of its descent.
inline bool holds(const data::LineBand& band, data::Point point, double ascents, double descents,
                  double slack = 0) {
  using data::Point;
  const Point along = band.direction();
  const double x = point.dot(along);
  if (x < band.baseline.front().dot(along) - slack || x > band.baseline.back().dot(along) + slack)
    return false;
  const auto next = std::ranges::upper_bound(band.baseline.begin() + 1, band.baseline.end() - 1, x,
                                             {}, [&](Point p) { return p.dot(along); });
  const Point piece = *next - next[-1];
  const double below = (point - next[-1]).dot(piece.downwards()) / piece.length();
  return below >= -ascents * band.ascent && below <= descents * band.descent;
}

}  // namespace crnn::model
