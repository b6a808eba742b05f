#include "data/page/geometry.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace crnn::data {

Affine Affine::inverse() const {
  const auto [a, b, x, c, d, y] = rows;
  const double k = 1 / (a * d - b * c);
  return {{k * d, -k * b, k * (b * y - d * x), -k * c, k * a, k * (c * x - a * y)}};
}

Point direction_of(const LineShape& shape) {
  constexpr double kShortest = 8;  // In pixels. A shorter baseline's angle is unreliable.
  const double angle = shape.rotation * std::numbers::pi / 180;
  const auto rounded = [](double value) { return std::abs(value) < 1e-9 ? 0 : value; };
  const Point stated{rounded(std::cos(angle)), rounded(0 - std::sin(angle))};
  const Point span =
      shape.baseline.empty() ? Point() : shape.baseline.back() - shape.baseline.front();
  if (span.length() < kShortest) return stated;
  // Some tools draw the baselines of right-to-left lines from the right. They are not upside down.
  const bool backwards = -stated.dot(span) > std::abs(stated.downwards().dot(span));
  const double length = backwards ? -span.length() : span.length();
  return {span.x / length, span.y / length};
}

double height_at(std::span<const Point> polyline, double x) {
  const auto next = std::ranges::upper_bound(polyline, x, {}, &Point::x);
  if (next == polyline.begin() || next == polyline.end())
    return next == polyline.end() ? polyline.back().y : next->y;
  return std::lerp(next[-1].y, next->y, (x - next[-1].x) / (next->x - next[-1].x));
}

Box bounding_box(std::span<const Point> points) {
  // Rounding to float first turns a scaled coordinate such as 99.999999999 into the intended 100.
  const auto pixel = [](double at) { return static_cast<int>(std::floor(static_cast<float>(at))); };
  Box box;
  for (const auto& [x, y] : points) box = union_of(box, {pixel(x), pixel(y), 1, 1});
  return box;
}

Box union_of(const Box& a, const Box& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

Box intersection_of(const Box& a, const Box& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  const Box box{x, y, std::min(a.right(), b.right()) - x, std::min(a.bottom(), b.bottom()) - y};
  return box.empty() ? Box() : box;
}

std::vector<Point> corners_of(const Box& box) {
  const double left = box.x;
  const double top = box.y;
  const double right = box.right();
  const double bottom = box.bottom();
  return {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
}

LineShape rescaled(LineShape shape, Size from, Size to) {
  if (from == to) return shape;
  for (auto* points : {&shape.outline, &shape.baseline}) {
    for (Point& point : *points)
      point = {point.x * to.width / from.width, point.y * to.height / from.height};
  }
  return shape;
}

double overlap_of(const Box& a, const Box& b) {
  const auto area = [](const Box& box) { return static_cast<double>(box.width) * box.height; };
  const double common = area(intersection_of(a, b));
  return common > 0 ? common / (area(a) + area(b) - common) : 0;
}

}  // namespace crnn::data
