#include "data/image/line/line_ink.h"

#include <algorithm>
#include <cmath>

#include "data/image/line/morphology.h"
#include "data/image/line/normalization_constants.h"
#include "data/image/resize.h"

namespace crnn::data {
namespace {

using namespace normalization;

/// The sum of `term(pixel, column)` over each cell.
Series sum_cells(const Plane& thumbnail, const auto& term) {
  const int width = thumbnail.width;
  std::vector<float> columns(width);
  for (int y = 0; y < kRows; ++y) {
    const float* row = thumbnail.row(y);
    for (int x = 0; x < width; ++x) columns[x] += term(row[x], x);
  }
  Series cells(width / kCellWidth);
  for (int x = 0; x < width; ++x) cells[x / kCellWidth] += columns[x];
  return cells;
}

double mean_over(const Plane& thumbnail, const auto& term) {
  return sum_cells(thumbnail, term).sum() / (1.0 * kRows * thumbnail.width);
}

/// Each row's mean tone, and its second and third moments around that mean.
struct RowMoments {
  Series mean = Series(kRows);
  Series second = Series(kRows);
  Series third = Series(kRows);
};

/// Tones are taken relative to each cell's own mean, which cancels shadows.
RowMoments moments_of(const Plane& thumbnail) {
  const Series sums = sum_cells(thumbnail, [](float pixel, int) { return pixel; });
  Series means(thumbnail.width);
  for (int x = 0; x < thumbnail.width; ++x) means[x] = sums[x / kCellWidth] / (kRows * kCellWidth);
  const auto width = static_cast<float>(thumbnail.width);
  RowMoments rows;
  for (int y = 0; y < kRows; ++y) {
    Series tones = Series(thumbnail.row(y), means.size()) - means;
    rows.mean[y] = tones.sum() / width;
    tones -= rows.mean[y];
    rows.second[y] = (tones * tones).sum() / width;
    rows.third[y] = (tones * tones * tones).sum() / width;
  }
  return rows;
}

}  // namespace

// Text covers fewer pixels than paper, so the sign of the histogram's skew tells dark text from
// light. The tone of the top and bottom rows, which are paper, counts too.
bool is_light_on_dark(const Plane& thumbnail, int version) {
  const auto [mean, second, third] = moments_of(thumbnail);
  const auto on_border = [](const Series& rows) { return (rows[0] + rows[kRows - 1]) / 2; };
  const float variance = (second + mean * mean).sum() / kRows;
  const float skew = (third + mean * (3.0F * second + mean * mean)).sum() / kRows;
  if (version < 2) return skew > kFirstBorderWeight * variance * on_border(mean);
  // Around a button or in a heavy frame, the border has the text's tone. Little of the variance
  // then lies within rows, and the skew within rows takes the border's place.
  const float in_rows = second.sum() / kRows / (variance + kTiny);
  const float evidence = skew + kRowSkewWeight * (1 - in_rows) * third.sum() / kRows -
                         kBorderWeight * in_rows * in_rows * variance * on_border(mean);
  // Heavy letters that are cropped to their ink show little either way, and are mostly dark.
  return evidence > kTightCropWeight * std::sqrt(variance) * on_border(second);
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
