#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <valarray>
#include <vector>

#include "data/image/resize.h"

namespace crnn::data {

/// A value for each cell or each row of a thumbnail.
using Series = std::valarray<float>;

/// A normalised Gaussian kernel that extends three sigmas each way.
inline std::vector<float> gaussian_taps(float sigma) {
  const auto radius = static_cast<int>(3 * sigma);
  std::vector<float> taps;
  for (int i = -radius; i <= radius; ++i) {
    taps.push_back(std::exp(static_cast<float>(-i * i) / (2 * sigma * sigma)));
  }
  const float sum = std::accumulate(taps.begin(), taps.end(), 0.0F);
  for (float& tap : taps) tap /= sum;
  return taps;
}

/// Adds the smoothed `values`, with zeros beyond their ends, to `sums`.
inline void add_smoothed(std::span<const float> values, std::span<const float> taps, float* sums) {
  const int radius = static_cast<int>(taps.size()) / 2;
  const auto count = static_cast<int>(values.size());
  for (int i = -radius; i <= radius; ++i) {
    const int end = std::min(count, count - i);
    const float tap = taps[i + radius];
    for (int x = std::max(0, -i); x < end; ++x) sums[x] += tap * values[x + i];
  }
}

inline Series smoothed(const Series& values, float sigma) {
  Series sums(values.size());
  add_smoothed({&values[0], values.size()}, gaussian_taps(sigma), &sums[0]);
  return sums;
}

/// Interpolates the cells' values linearly, to give a value for each of `width` columns.
inline std::vector<float> for_each_column(const Series& cells, int width) {
  Plane row({static_cast<int>(cells.size()), 1});
  std::ranges::copy(cells, row.samples.begin());
  return resize_bilinear(row, {width, 1}).samples;
}

}  // namespace crnn::data
