#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <opencv2/core/mat.hpp>

// For arrays of a few dozen values, on which a call into OpenCV costs more than the arithmetic.

namespace crnn::data {

inline float sum_of(const cv::Mat1f& values) {
  return std::accumulate(values.begin(), values.end(), 0.0F);
}

/// They reach three deviations each way.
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

/// Smooths each row, with zeros beyond its ends.
inline cv::Mat1f smooth_rows(const cv::Mat1f& values, float sigma) {
  const std::vector<float> taps = gaussian_taps(sigma);
  const int radius = static_cast<int>(taps.size()) / 2;
  cv::Mat1f smoothed(values.size());
  for (int y = 0; y < values.rows; ++y) {
    float* row = smoothed[y];
    std::fill_n(row, values.cols, 0.0F);
    for (int i = -radius; i <= radius; ++i) {
      const int end = std::min(values.cols, values.cols - i);
      for (int x = std::max(0, -i); x < end; ++x) row[x] += taps[i + radius] * values(y, x + i);
    }
  }
  return smoothed;
}

}  // namespace crnn::data
