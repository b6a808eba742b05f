#include "data/page/line_band.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace crnn::data {
namespace {

constexpr int kSamples = 15;

/// With x along the line and y down it, sorted or not as they were.
std::vector<Point> levelled(std::vector<Point> points, Point along) {
  for (Point& point : points) point = {point.dot(along), point.dot(along.downwards())};
  return points;
}

/// The outline's top and bottom at `x`, if it has any there.
std::optional<std::pair<double, double>> extent_at(std::span<const Point> outline, double x) {
  double top = std::numeric_limits<double>::infinity();
  double bottom = -top;
  for (Point before = outline.back(); const Point& point : outline) {
    if ((before.x <= x) != (point.x <= x)) {
      const double y = std::lerp(before.y, point.y, (x - before.x) / (point.x - before.x));
      top = std::min(top, y);
      bottom = std::max(bottom, y);
    }
    before = point;
  }
  return top < bottom ? std::optional(std::pair(top, bottom)) : std::nullopt;
}

/// An outline that hugs its ink reaches the height of tall letters only here and there.
double upper_quartile(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() * 3 / 4];
}

/// In levelled coordinates. Without a `baseline`, it makes one.
std::optional<LineBand> measure(std::span<const Point> outline, std::vector<Point> baseline) {
  constexpr double kAboveBaseline = 0.75;
  const auto [first, last] = std::ranges::minmax(outline, {}, &Point::x);
  std::ranges::sort(baseline, {}, &Point::x);
  const double left = baseline.empty() ? first.x : std::max(first.x, baseline.front().x);
  const double right = baseline.empty() ? last.x : std::min(last.x, baseline.back().x);
  if (right - left < 1) return std::nullopt;
  LineBand band;
  std::vector<double> ascents;
  std::vector<double> descents;
  for (int i = 0; i < kSamples; ++i) {
    const double x = std::lerp(left, right, (i + 0.5) / kSamples);
    const auto extent = extent_at(outline, x);
    if (!extent) continue;
    const double y = baseline.empty() ? std::lerp(extent->first, extent->second, kAboveBaseline)
                                      : height_at(baseline, x);
    band.baseline.push_back({x, y});
    ascents.push_back(y - extent->first);
    descents.push_back(extent->second - y);
  }
  if (ascents.empty()) return std::nullopt;
  if (baseline.empty()) baseline = band.baseline;
  band.baseline.insert(band.baseline.begin(), {left, height_at(baseline, left)});
  band.baseline.push_back({right, height_at(baseline, right)});
  band.ascent = upper_quartile(ascents);
  band.descent = upper_quartile(descents);
  return band;
}

}  // namespace

LineBand LineBand::moved(const Affine& map) const {
  const Point down = direction().downwards();
  const double scale = (map(down) - map({})).length();
  LineBand band{baseline, ascent * scale, descent * scale};
  std::ranges::transform(baseline, band.baseline.begin(), map);
  return band;
}

LineBand LineBand::turned_over() const {
  const double rise = std::min(kBodyOfLine * height(), 0.8 * ascent);
  LineBand band{{baseline.rbegin(), baseline.rend()}, descent + rise, ascent - rise};
  for (Point& point : band.baseline) point = point - direction().downwards() * rise;
  return band;
}

std::optional<LineBand> band_of(const LineShape& shape) {
  if (shape.outline.size() < 3) return std::nullopt;
  Point along = direction_of(shape);
  const auto measured = [&] {
    return measure(levelled(shape.outline, along), levelled(shape.baseline, along));
  };
  std::optional<LineBand> band = shape.baseline.size() > 1 ? measured() : std::nullopt;
  // A baseline that runs backwards, near the top of its outline, is that of a line upside down.
  if (band && band->ascent < band->descent &&
      along.dot(shape.baseline.back() - shape.baseline.front()) < 0) {
    along = along * -1;
    band = measured();
  }
  // Some tools draw a line through or above the letters instead.
  if (!band || band->ascent < 0.3 * band->height() || band->descent < -0.2 * band->height())
    band = measure(levelled(shape.outline, along), {});
  if (!band || band->height() < 1) return std::nullopt;
  band->descent = std::max(band->descent, 0.08 * band->ascent);
  for (Point& point : band->baseline) point = along * point.x + along.downwards() * point.y;
  return band;
}

Point mean_direction(std::span<const LineBand> bands) {
  Point sum;
  for (const LineBand& band : bands) sum = sum + band.direction() * std::pow(band.length(), 2);
  return sum * (1 / sum.length());
}

LineShape in_whole_pixels(LineShape shape, Size page) {
  for (auto* points : {&shape.outline, &shape.baseline}) {
    for (Point& point : *points)
      point = {std::clamp(std::round(point.x), 0.0, page.width - 1.0),
               std::clamp(std::round(point.y), 0.0, page.height - 1.0)};
  }
  return shape;
}

LineShape shape_of(const LineBand& band) {
  const Point along = band.direction();
  const Point down = along.downwards();
  const double quarters = std::round(std::atan2(-along.y, along.x) / (std::numbers::pi / 2));
  LineShape shape{{}, band.baseline, 90 * std::fmod(quarters + 4, 4)};
  for (const Point& point : band.baseline) shape.outline.push_back(point - down * band.ascent);
  for (auto point = band.baseline.rbegin(); point != band.baseline.rend(); ++point)
    shape.outline.push_back(*point + down * band.descent);
  return shape;
}

}  // namespace crnn::data
