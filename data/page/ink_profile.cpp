#include "data/page/ink_profile.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/image/color.h"

namespace crnn::data {

InkProfile::InkProfile(const Image& line) : columns_(line.width), height_(line.height) {
  const Image grey = with_channels(line, 1);
  std::vector<double> sums(grey.width + 1);
  for (int y = 0; y < grey.height; ++y) {
    for (int x = 0; x < grey.width; ++x) sums[x + 1] += grey.row(y)[x];
  }
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  const auto mean = [&](int x, int reach) {
    const int first = std::max(0, x - reach);
    const int end = std::min(grey.width, x + reach + 1);
    return (sums[end] - sums[first]) / (end - first);
  };
  for (int x = 0; x < grey.width; ++x) columns_[x] = static_cast<float>(mean(x, 1) - mean(x, 30));
  const float length =
      std::sqrt(std::inner_product(columns_.begin(), columns_.end(), columns_.begin(), 1.0F));
  for (float& column : columns_) column /= length;
}

bool InkProfile::matches(const InkProfile& other) const {
  const auto width = std::ssize(columns_);
  const auto other_width = std::ssize(other.columns_);
  const int slack = std::min({height_, other.height_, 100});
  if (std::abs(width - other_width) > slack) return false;
  // Short lines, such as page numbers, are alike by chance.
  const float needed = width < 6 * slack ? 0.95F : 0.85F;
  for (std::ptrdiff_t shift = -slack; shift <= slack; ++shift) {
    const std::ptrdiff_t first = std::max<std::ptrdiff_t>(0, -shift);
    const std::ptrdiff_t end = std::min(width, other_width - shift);
    if (first < end && std::inner_product(columns_.begin() + first, columns_.begin() + end,
                                          other.columns_.begin() + first + shift, 0.0F) >= needed)
      return true;
  }
  return false;
}

}  // namespace crnn::data
