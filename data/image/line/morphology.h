#pragma once

#include <algorithm>

#include "data/image/resize.h"

namespace crnn::data {

/// Replaces each value by what `pick` takes from the window around it, whose sides are odd.
Plane filtered(const Plane& plane, int rows, int columns, const auto& pick) {
  Plane across = plane;
  for (int y = 0; y < plane.height; ++y) {
    const float* from = plane.row(y);
    float* to = across.row(y);
    for (int i = -columns / 2; i <= columns / 2; ++i) {
      const int end = std::min(plane.width, plane.width - i);
      for (int x = std::max(0, -i); x < end; ++x) to[x] = pick(to[x], from[x + i]);
    }
  }
  Plane result = across;
  for (int y = 0; y < plane.height; ++y) {
    for (int i = std::max(0, y - rows / 2); i <= std::min(plane.height - 1, y + rows / 2); ++i) {
      std::transform(across.row(i), across.row(i + 1), result.row(y), result.row(y), pick);
    }
  }
  return result;
}

inline Plane dilated(const Plane& plane, int rows, int columns) {
  return filtered(plane, rows, columns, [](float a, float b) { return std::max(a, b); });
}

/// A morphological closing, which fills each dip that the window does not fit in.
inline Plane closed(const Plane& plane, int rows, int columns) {
  return filtered(dilated(plane, rows, columns), rows, columns,
                  [](float a, float b) { return std::min(a, b); });
}

}  // namespace crnn::data
