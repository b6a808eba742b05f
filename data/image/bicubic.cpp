#include "data/image/bicubic.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <opencv2/core.hpp>

namespace crnn::data {
namespace {

constexpr int kFractionBits = 22;

/// Keys' cubic with a = -0.5.
double cubic(double x) {
  x = std::abs(x);
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;
}

cv::Mat resize_rows(const cv::Mat& image, int rows) {
  if (rows == image.rows) return image;
  const double scale = static_cast<double>(image.rows) / rows;
  const double spread = std::max(scale, 1.0);
  cv::Mat result(rows, image.cols, image.type());
  std::vector<double> weights;
  std::vector<int> sums(image.cols * image.elemSize());
  for (int y = 0; y < rows; ++y) {
    const double centre = (y + 0.5) * scale;
    const int first = std::max(0, static_cast<int>(std::floor(centre - 2 * spread + 0.5)));
    const int end = std::min(image.rows, static_cast<int>(std::floor(centre + 2 * spread + 0.5)));
    weights.clear();
    for (int i = first; i < end; ++i) weights.push_back(cubic((i - centre + 0.5) / spread));
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);

    std::ranges::fill(sums, 1 << (kFractionBits - 1));
    for (int i = first; i < end; ++i) {
      const int weight = std::lround(weights[i - first] / total * (1 << kFractionBits));
      const uchar* source = image.ptr(i);
      for (std::size_t x = 0; x < sums.size(); ++x) sums[x] += weight * source[x];
    }
    std::ranges::transform(sums, result.ptr(y),
                           [](int sum) { return cv::saturate_cast<uchar>(sum >> kFractionBits); });
  }
  return result;
}

}  // namespace

cv::Mat resize_like_pillow(const cv::Mat& image, cv::Size size) {
  // Columns first, rounded to bytes in between, as Pillow does.
  return resize_rows(resize_rows(image.t(), size.width).t(), size.height);
}

}  // namespace crnn::data
