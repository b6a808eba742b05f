#include "data/image/line/line_ink.h"

#include <algorithm>

#include "data/image/line/morphology.h"
#include "data/image/line/normalization_constants.h"
#include "data/image/resize.h"

namespace crnn::data {
namespace {

using namespace normalization;

/// The sum of `term(pixel, column)` over each cell, in `rows` rows from `top` on.
Series sum_cells(const Plane& thumbnail, const auto& term, int top = 0, int rows = kRows) {
  const int width = thumbnail.width;
  std::vector<float> columns(width);
  for (int y = top; y < top + rows; ++y) {
    const float* row = thumbnail.row(y);
    for (int x = 0; x < width; ++x) columns[x] += term(row[x], x);
  }
  Series cells(width / kCellWidth);
  for (int x = 0; x < width; ++x) cells[x / kCellWidth] += columns[x];
  return cells;
}

double mean_over(const Plane& thumbnail, const auto& term, int top = 0, int rows = kRows) {
  return sum_cells(thumbnail, term, top, rows).sum() / (1.0 * rows * thumbnail.width);
}

}  // namespace

// Text covers fewer pixels than paper, so the sign of the histogram's skew tells dark text from
// light. The tone of the top and bottom rows, which are paper, counts too. Both are measured
// relative to each cell's own mean, which cancels shadows.
bool is_light_on_dark(const Plane& thumbnail) {
  const Series sums = sum_cells(thumbnail, [](float pixel, int) { return pixel; });
  std::vector<float> means(thumbnail.width);
  for (int x = 0; x < thumbnail.width; ++x) means[x] = sums[x / kCellWidth] / (kRows * kCellWidth);
  const auto deviation = [&](float pixel, int x) { return pixel - means[x]; };
  const auto square = [&](float pixel, int x) { return deviation(pixel, x) * deviation(pixel, x); };
  const auto cube = [&](float pixel, int x) { return square(pixel, x) * deviation(pixel, x); };
  const double border =
      (mean_over(thumbnail, deviation, 0, 1) + mean_over(thumbnail, deviation, kRows - 1, 1)) / 2;
  return mean_over(thumbnail, cube) > kBorderWeight * mean_over(thumbnail, square) * border;
}

Plane find_paper(const Plane& thumbnail, int version) {
  Plane brightest({thumbnail.width / kBlockSize, kRows / kBlockSize});
  for (int y = 0; y < kRows; ++y) {
    float* blocks = brightest.row(y / kBlockSize);
    const float* pixel = thumbnail.row(y);
    for (int x = 0; x < brightest.width; ++x) {
      for (int i = 0; i < kBlockSize; ++i) blocks[x] = std::max(blocks[x], *pixel++);
    }
  }
  Plane paper = closed(brightest, kClosingBlocks, kClosingBlocks);
  if (version < 2) return paper;
  const auto without_heavy_strokes = [](float narrow, float wide) {
    const float heavy =
        (kHeavyFrom - (narrow + kPaperOffset) / (wide + kPaperOffset)) / kHeavyRange;
    return narrow + std::clamp(heavy, 0.0F, 1.0F) * (wide - narrow);
  };
  const Plane wide = closed(brightest, kWideClosingBlocks, kWideClosingBlocks);
  std::ranges::transform(paper.samples, wide.samples, paper.samples.begin(), without_heavy_strokes);
  return paper;
}

Plane darkness_of(const Plane& image, const Plane& paper) {
  Plane result = resize_bilinear(paper, image.size());
  std::ranges::transform(result.samples, image.samples, result.samples.begin(),
                         [](float tone, float pixel) {
                           return std::max((tone - pixel) / (tone + kPaperOffset), 0.0F);
                         });
  return result;
}

InkLevels find_ink_levels(const Plane& thumbnail_darkness) {
  const auto mean = [&](const auto& term) { return mean_over(thumbnail_darkness, term); };
  const float limit = static_cast<float>(mean([](float d, int) { return d; })) + kTiny;
  const auto is_paper = [limit](float d, int) { return d <= limit ? 1.0F : 0.0F; };
  const auto floor = static_cast<float>(
      mean([limit](float d, int) { return d <= limit ? d : 0.0F; }) / mean(is_paper));
  // The ink level is the mean darkness weighted by its own square, so paper hardly affects it,
  // however much there is.
  const auto above = [floor](float d) { return std::max(d - floor, 0.0F); };
  const Series squares =
      sum_cells(thumbnail_darkness, [&](float d, int) { return above(d) * above(d); });
  const Series cubes =
      sum_cells(thumbnail_darkness, [&](float d, int) { return above(d) * above(d) * above(d); });
  const float least =
      std::max(kMinLevelFraction * cubes.sum() / (squares.sum() + kTiny), kMinLevel);
  Series level = smoothed(cubes, kSigmaAlong) / (smoothed(squares, kSigmaAlong) + kTiny);
  for (float& cell : level) cell = kCoreGain * std::max(cell, least);
  return {floor, level};
}

void stretch_to_ink(Plane& darkness, const InkLevels& levels) {
  const int width = darkness.width;
  const float floor = levels.floor;
  const std::vector<float> divisors = for_each_column(levels.level, width);
  for (int y = 0; y < darkness.height; ++y) {
    float* row = darkness.row(y);
    for (int x = 0; x < width; ++x) {
      row[x] = std::min(std::max((row[x] - floor) / divisors[x], 0.0F), 1.0F);
    }
  }
}

}  // namespace crnn::data
