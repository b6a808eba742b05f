#include "data/page/cut_line.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "data/image/codecs/decode.h"
#include "data/image/resize.h"
#include "data/page/line_band.h"

namespace crnn::data {
namespace {

struct Run {
  int column;
  int top;
  int bottom;  ///< Inclusive.
};

/// The pixels inside an outline with whole coordinates, and on its edge, column by column.
std::vector<Run> runs_inside(std::span<const Point> outline, const Box& box) {
  // Each column is crossed just left and just right of its middle, which takes in upright edges.
  std::vector<std::vector<double>> crossings(std::size_t{2} * box.width);
  for (Point a = outline.back(); const Point& b : outline) {
    const auto [left, right] = std::minmax({static_cast<int>(a.x), static_cast<int>(b.x)});
    for (int side = 2 * left + 1; side <= 2 * right && left < right; ++side) {
      const int x = side >> 1;
      crossings[side - 2 * box.x].push_back(std::lerp(a.y, b.y, (x - a.x) / (b.x - a.x)));
    }
    a = b;
  }
  std::vector<Run> runs;
  for (std::size_t side = 0; side < crossings.size(); ++side) {
    std::vector<double>& ys = crossings[side];
    std::ranges::sort(ys);
    for (std::size_t i = 0; i + 1 < ys.size(); i += 2) {
      const Run run{static_cast<int>(side / 2), static_cast<int>(std::lround(ys[i])),
                    static_cast<int>(std::lround(ys[i + 1]))};
      const bool repeats =
          !runs.empty() && std::tie(run.column, run.top, run.bottom) ==
                               std::tie(runs.back().column, runs.back().top, runs.back().bottom);
      if (!repeats) runs.push_back(run);
    }
  }
  return runs;
}

/// For each column of the box, how far the baseline lies below its start. Empty if it is nearly
/// straight, since a model's own normalisation follows a slight curve more exactly.
std::vector<double> bend_of(const LineShape& shape, Point along, const Box& box) {
  const std::optional<LineBand> band = shape.baseline.size() > 2 ? band_of(shape) : std::nullopt;
  if (!band) return {};
  std::vector<Point> baseline = shape.baseline;
  for (Point& point : baseline) point = {point.dot(along), point.dot(along.downwards())};
  std::ranges::sort(baseline, {}, &Point::x);
  // The corners of a drawn baseline would otherwise show in the letters.
  std::vector<double> bend(box.width);
  for (int x = 0; x < box.width; ++x) {
    const double reach = std::min<double>({band->height(), 1.0 * x, box.width - 1.0 - x});
    for (const double step : {-1.0, -0.5, 0.0, 0.5, 1.0})
      bend[x] += (height_at(baseline, box.x + x + step * reach) - baseline.front().y) / 5;
  }
  const auto [least, most] = std::ranges::minmax(bend);
  return most - least > 0.25 * band->height() ? bend : std::vector<double>();
}

/// Interpolates between the four nearest pixels.
void sample(const Image& page, Point at, std::uint8_t* pixel) {
  const auto x = static_cast<float>(std::clamp<double>(at.x, 0, page.width - 1));
  const auto y = static_cast<float>(std::clamp<double>(at.y, 0, page.height - 1));
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const std::uint8_t* upper = page.row(top) + std::ptrdiff_t{left} * page.channels;
  const std::uint8_t* lower = top + 1 < page.height ? upper + page.row_size() : upper;
  const int next = left + 1 < page.width ? page.channels : 0;
  const float across = x - static_cast<float>(left);
  const float down = y - static_cast<float>(top);
  for (int c = 0; c < page.channels; ++c) {
    const auto mixed = [&](const std::uint8_t* row) {
      return static_cast<float>(row[c]) + across * static_cast<float>(row[c + next] - row[c]);
    };
    pixel[c] = to_byte(mixed(upper) + down * (mixed(lower) - mixed(upper)));
  }
}

/// Gives the pixels that are not `inside` the median colour of those that are. Most of a line is
/// paper, so that is the paper's colour.
void fill_outside(Image& line, const Image& inside) {
  for (int channel = 0; channel < line.channels; ++channel) {
    const auto at = [&](std::size_t i) -> std::uint8_t& {
      return line.samples[i * line.channels + channel];
    };
    std::array<int, 256> counts{};
    for (std::size_t i = 0; i < inside.samples.size(); ++i) counts[at(i)] += inside.samples[i];
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    const auto paper = static_cast<std::uint8_t>(
        std::ranges::upper_bound(counts, counts.back() / 2) - counts.begin());
    for (std::size_t i = 0; i < inside.samples.size(); ++i)
      at(i) = inside.samples[i] != 0 ? at(i) : paper;
  }
}

}  // namespace

Point CutLine::to_page(Point point) const {
  if (!bend.empty())
    point.y += bend[static_cast<std::size_t>(
        std::clamp<double>(point.x, 0, static_cast<double>(bend.size() - 1)))];
  return from_level(point);
}

CutLine cut_line(const Image& page, const LineShape& shape) {
  const Point along = direction_of(shape);
  std::vector<Point> outline;
  for (Point point : shape.outline) {
    point = {std::clamp<double>(point.x, 0, page.width - 1),
             std::clamp<double>(point.y, 0, page.height - 1)};
    outline.push_back(
        {std::nearbyint(point.dot(along)), std::nearbyint(point.dot(along.downwards()))});
  }
  Box box = bounding_box(outline);
  if (outline.size() < 3 || box.width < 2 || box.height < 2 ||
      std::int64_t{box.width} * box.height > kMaxImagePixels)
    return {};

  std::vector<Run> runs = runs_inside(outline, box);
  std::vector<double> bend = bend_of(shape, along, box);
  if (!bend.empty()) {
    Box straight;
    for (auto& [column, top, bottom] : runs) {
      top -= static_cast<int>(std::lround(bend[column]));
      bottom -= static_cast<int>(std::lround(bend[column]));
      straight = union_of(straight, {box.x, top, box.width, bottom - top + 1});
    }
    box = straight;
  }
  if (box.empty() || std::int64_t{box.width} * box.height > kMaxImagePixels) return {};
  const Point origin = along * box.x + along.downwards() * box.y;
  CutLine line{Image({box.width, box.height}, page.channels),
               {{along.x, -along.y, origin.x, along.y, along.x, origin.y}},
               std::move(bend)};
  if (!line.bend.empty()) {
    const Point start = std::ranges::min(shape.baseline, {}, [&](Point p) { return p.dot(along); });
    line.baseline = start.dot(along.downwards()) - box.y;
  }
  Image inside(line.pixels.size());
  for (const auto& [column, top, bottom] : runs) {
    for (int y = top - box.y; y <= bottom - box.y; ++y) inside.row(y)[column] = 1;
  }
  for (int y = 0; y < box.height; ++y) {
    for (int x = 0; x < box.width; ++x) {
      if (inside.row(y)[x] != 0)
        sample(page, line.to_page({1.0 * x, 1.0 * y}),
               line.pixels.row(y) + std::ptrdiff_t{x} * page.channels);
    }
  }
  fill_outside(line.pixels, inside);
  return line;
}

std::optional<Image> with_square_pixels(const Image& scan, Resolution resolution) {
  constexpr double kNearlySquare = 1.05;  // A fine fax has 204 by 196 pixels to the inch.
  const auto [least, most] = std::minmax(resolution.x, resolution.y);
  if (most <= kNearlySquare * least) return std::nullopt;
  const double width = std::round(scan.width * most / resolution.x);
  const double height = std::round(scan.height * most / resolution.y);
  check_image_size(static_cast<std::uint64_t>(width), static_cast<std::uint64_t>(height));
  return resize_bilinear(scan, {static_cast<int>(width), static_cast<int>(height)});
}

CutLine cut_line(const Image& stretched, Size size, const LineShape& shape) {
  CutLine line = cut_line(stretched, rescaled(shape, size, stretched.size()));
  for (int i = 0; i < 3; ++i) {
    line.from_level.rows[i] *= static_cast<double>(size.width) / stretched.width;
    line.from_level.rows[3 + i] *= static_cast<double>(size.height) / stretched.height;
  }
  return line;
}

}  // namespace crnn::data
