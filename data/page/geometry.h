#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "data/image/raster.h"

namespace crnn::data {

struct Point {
  double x = 0;
  double y = 0;
  bool operator==(const Point&) const = default;
  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  double dot(Point other) const { return x * other.x + y * other.y; }
  double length() const { return std::hypot(x, y); }
  /// For the direction of a line of text, the direction from its top to its bottom.
  Point downwards() const { return {0 - y, x}; }
};

/// A rectangle in whole pixels. `right()` and `bottom()` are exclusive.
struct Box {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  int right() const { return x + width; }
  int bottom() const { return y + height; }
  bool empty() const { return width <= 0 || height <= 0; }
  bool operator==(const Box&) const = default;
};

/// Where a line of text lies on a page.
struct LineShape {
  std::vector<Point> outline;
  std::vector<Point> baseline;  ///< May be empty.
  double rotation = 0;  ///< The text's rotation as its file states it, in degrees anticlockwise.
};

/// An affine map from one image's pixels to another's.
struct Affine {
  std::array<double, 6> rows = {1, 0, 0, 0, 1, 0};

  Point operator()(Point p) const {
    return {rows[0] * p.x + rows[1] * p.y + rows[2], rows[3] * p.x + rows[4] * p.y + rows[5]};
  }
  Affine inverse() const;
};

/// The unit vector along a line, from its baseline or else its stated rotation.
Point direction_of(const LineShape& shape);

/// The height of a polyline, which runs from left to right, at `x`. It is level past its ends.
double height_at(std::span<const Point> polyline, double x);

/// The smallest box that holds the pixels of all the points.
Box bounding_box(std::span<const Point> points);

/// The smallest box that holds both. An empty box adds nothing.
Box union_of(const Box& a, const Box& b);

/// Returns a box of all zeros if the two do not overlap.
Box intersection_of(const Box& a, const Box& b);

/// Clockwise from the top left.
std::vector<Point> corners_of(const Box& box);

/// Moves a shape from an image of size `from` to the same image at size `to`.
LineShape rescaled(LineShape shape, Size from, Size to);

/// The area that two boxes have in common, over the area that they cover.
double overlap_of(const Box& a, const Box& b);

}  // namespace crnn::data
