#include "data/image/line_ink.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "data/image/gaussian.h"
#include "data/image/normalization_constants.h"

namespace crnn::data {
namespace {

using namespace normalization;

/// [1, cells]: the sum of `term(pixel, column)` over each cell.
cv::Mat1f sum_cells(const cv::Mat1f& thumbnail, const auto& term) {
  const int width = thumbnail.cols;
  std::vector<float> columns(width);
  for (int y = 0; y < thumbnail.rows; ++y) {
    const float* row = thumbnail[y];
    for (int x = 0; x < width; ++x) columns[x] += term(row[x], x);
  }
  cv::Mat1f cells(1, width / kCellWidth, 0.0F);
  for (int x = 0; x < width; ++x) cells(x / kCellWidth) += columns[x];
  return cells;
}

double mean_over(const cv::Mat1f& thumbnail, const auto& term) {
  return sum_of(sum_cells(thumbnail, term)) / static_cast<double>(thumbnail.total());
}

}  // namespace

// Ink is the rarer tone, so it skews the pixels its way; and paper is what meets the borders. Both
// are measured from each cell's own mean, which takes out a shadow.
bool is_light_on_dark(const cv::Mat1f& thumbnail) {
  const cv::Mat1f sums = sum_cells(thumbnail, [](float pixel, int) { return pixel; });
  std::vector<float> means(thumbnail.cols);
  for (int x = 0; x < thumbnail.cols; ++x) means[x] = sums(x / kCellWidth) / (kRows * kCellWidth);
  const auto deviation = [&](float pixel, int x) { return pixel - means[x]; };
  const auto square = [&](float pixel, int x) { return deviation(pixel, x) * deviation(pixel, x); };
  const auto cube = [&](float pixel, int x) { return square(pixel, x) * deviation(pixel, x); };
  const double border =
      (mean_over(thumbnail.row(0), deviation) + mean_over(thumbnail.row(kRows - 1), deviation)) / 2;
  return mean_over(thumbnail, cube) > kBorderWeight * mean_over(thumbnail, square) * border;
}

cv::Mat1f find_paper(const cv::Mat1f& thumbnail) {
  cv::Mat1f paper(thumbnail.size() / kBlockSize, 0.0F);
  for (int y = 0; y < kRows; ++y) {
    float* blocks = paper[y / kBlockSize];
    const float* pixel = thumbnail[y];
    for (int x = 0; x < paper.cols; ++x) {
      for (int i = 0; i < kBlockSize; ++i) blocks[x] = std::max(blocks[x], *pixel++);
    }
  }
  cv::morphologyEx(paper, paper, cv::MORPH_CLOSE, cv::Mat1b(kClosingBlocks, kClosingBlocks, 1));
  return paper;
}

cv::Mat1f darkness_of(const cv::Mat1f& image, const cv::Mat1f& paper) {
  cv::Mat1f result;
  cv::resize(paper, result, image.size());
  const int width = image.cols;
  for (int y = 0; y < image.rows; ++y) {
    float* row = result[y];
    const float* pixels = image[y];
    for (int x = 0; x < width; ++x) {
      row[x] = std::max((row[x] - pixels[x]) / (row[x] + kPaperOffset), 0.0F);
    }
  }
  return result;
}

InkLevels find_ink_levels(const cv::Mat1f& thumbnail_darkness) {
  const auto mean = [&](const auto& term) { return mean_over(thumbnail_darkness, term); };
  const float limit = static_cast<float>(mean([](float d, int) { return d; })) + kTiny;
  const auto is_paper = [limit](float d, int) { return d <= limit ? 1.0F : 0.0F; };
  const auto floor = static_cast<float>(
      mean([limit](float d, int) { return d <= limit ? d : 0.0F; }) / mean(is_paper));
  // A mean that is weighted by its own square hardly sees the paper, however much there is.
  const auto above = [floor](float d) { return std::max(d - floor, 0.0F); };
  const cv::Mat1f squares =
      sum_cells(thumbnail_darkness, [&](float d, int) { return above(d) * above(d); });
  const cv::Mat1f cubes =
      sum_cells(thumbnail_darkness, [&](float d, int) { return above(d) * above(d) * above(d); });
  const double overall = sum_of(cubes) / (sum_of(squares) + kTiny);
  const cv::Mat local =
      smooth_rows(cubes, kSigmaAlong) / (smooth_rows(squares, kSigmaAlong) + kTiny);
  return {floor, kCoreGain * cv::max(local, std::max<double>(kMinLevelShare * overall, kMinLevel))};
}

void stretch_to_ink(cv::Mat1f& darkness, const InkLevels& levels) {
  const int width = darkness.cols;
  const float floor = levels.floor;
  cv::Mat1f level;
  cv::resize(levels.level, level, {width, 1});
  const float* divisors = level[0];
  for (int y = 0; y < darkness.rows; ++y) {
    float* row = darkness[y];
    for (int x = 0; x < width; ++x) {
      row[x] = std::min(std::max((row[x] - floor) / divisors[x], 0.0F), 1.0F);
    }
  }
}

}  // namespace crnn::data
