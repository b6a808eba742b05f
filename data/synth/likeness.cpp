#include "data/synth/likeness.h"

#include <algorithm>
#include <numeric>

#include <opencv2/imgproc.hpp>

#include "data/image/color.h"
#include "data/image/line/normalize_line.h"
#include "data/image/opencv.h"

namespace crnn::data {
namespace {

constexpr int kHeight = 24;
constexpr int kWindowWidth = 10;

constexpr int kPixels = kHeight * kWindowWidth;

/// Appends the windows that start at every `stride`th column and hold some ink.
void add_windows(const Image& crop, int stride, std::vector<float>& windows) {
  constexpr double kLeastContrast = 40;  // The least standard deviation of a window's tones.
  const Image line = normalize_line(with_channels(crop, 1), kHeight).pixels;
  // The line is transposed, so that a window's pixels are contiguous.
  cv::Mat1f columns;
  cv::Mat(as_mat(line).t()).convertTo(columns, CV_32F);
  // The blur makes matching tolerate a shift of half a pixel, and rough edges.
  cv::GaussianBlur(columns, columns, {}, 0.6);
  for (int x = 0; x + kWindowWidth <= columns.rows; x += stride) {
    const std::span window(columns[x], kPixels);
    const float mean = std::reduce(window.begin(), window.end()) / kPixels;
    const float squares = std::transform_reduce(window.begin(), window.end(), window.begin(), 0.0F);
    const float energy = squares - kPixels * mean * mean;
    if (energy < kPixels * kLeastContrast * kLeastContrast) continue;
    const float scale = 1 / std::sqrt(energy);
    windows.resize(windows.size() + kPixels);
    std::ranges::transform(window, windows.end() - kPixels,
                           [&](float tone) { return (tone - mean) * scale; });
  }
}

cv::Mat as_rows(std::vector<float>& windows) {
  return {static_cast<int>(windows.size() / kPixels), kPixels, CV_32F, windows.data()};
}

}  // namespace

Likeness::Likeness(std::span<const Image> crops) {
  constexpr int kMostWindows = 256;
  std::vector<float> values;
  for (const Image& crop : crops) add_windows(crop, kWindowWidth / 2, values);
  const cv::Mat all = as_rows(values);
  const int count = std::min(all.rows, kMostWindows);
  for (std::int64_t i = 0; i < count; ++i) {
    windows_.push_back(all.row(static_cast<int>(i * all.rows / count)));
  }
}

double Likeness::of(std::span<const TypesetLine> specimen) const {
  constexpr int kEm = 32;
  constexpr int kMargin = 4;
  std::vector<float> own;
  for (const TypesetLine& line : specimen) {
    const std::optional<cv::Mat> ink = render_ink(line, kEm);
    if (!ink) continue;
    cv::Mat page;
    cv::copyMakeBorder(255 - *ink, page, kMargin, kMargin, kMargin, kMargin, cv::BORDER_CONSTANT,
                       255);
    add_windows(to_image(page), 1, own);
  }
  if (own.empty() || windows_.empty()) return -1;
  // A matrix product would need BLAS, which the Python package leaves out.
  cv::Mat squared;
  cv::Mat nearest;
  cv::batchDistance(windows_, as_rows(own), squared, CV_32F, nearest, cv::NORM_L2SQR, /*K=*/1);
  return 1 - cv::mean(squared)[0] / 2;  // The correlation of two windows of length 1.
}

}  // namespace crnn::data
