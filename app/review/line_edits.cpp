#include "app/review/line_edits.h"

#include <algorithm>
#include <optional>

#include "data/system/input_error.h"
#include "data/text/bidi.h"
#include "model/read/align_text.h"

namespace crnn::app {
namespace {

using data::LineBand;
using data::Point;

constexpr double kShortest = 3;  // In pixels.

Point middle_of(const LineBand& band) {
  return (band.baseline.front() + band.baseline.back()) * 0.5;
}

/// The point of the baseline that is level with `point`.
Point foot_of(const LineBand& band, Point point) {
  const Point along = band.direction();
  std::vector<Point> level = band.baseline;
  for (Point& own : level) own = {own.dot(along), own.dot(along.downwards())};
  return along * point.dot(along) + along.downwards() * data::height_at(level, point.dot(along));
}

double distance_to(const LineBand& band, Point point) {
  const double fraction = std::clamp(fraction_along(band, point), 0.0, 1.0);
  return (band.baseline.front() + band.direction() * (fraction * band.length()) - point).length();
}

double depth_below(const LineBand& upper, const LineBand& band) {
  return (middle_of(band) - foot_of(upper, middle_of(band))).dot(band.direction().downwards());
}

bool share_row(const LineBand& a, const LineBand& b) {
  return std::abs(depth_below(b, a)) < a.height() / 2;
}

bool share_column(const LineBand& a, const LineBand& b) {
  const auto [first, last] =
      std::minmax({fraction_along(a, b.baseline.front()), fraction_along(a, b.baseline.back())});
  return first < 1 && last > 0;
}

}  // namespace

double fraction_along(const LineBand& band, Point point) {
  return (point - band.baseline.front()).dot(band.direction()) / band.length();
}

LineBand with_end_at(LineBand band, bool is_start, Point point) {
  const Point inwards = band.direction() * (is_start ? 1 : -1);
  const Point other = is_start ? band.baseline.back() : band.baseline.front();
  if ((other - point).dot(inwards) < kShortest)
    throw InputError("that would leave nothing of the line");
  // A point of the old baseline that is close to the new end would make a kink.
  std::erase_if(band.baseline, [&](Point own) {
    return own != other && (own - point).dot(inwards) < band.height();
  });
  band.baseline.insert(is_start ? band.baseline.begin() : band.baseline.end(), point);
  return band;
}

std::pair<LineBand, LineBand> split_at(const LineBand& band, Point point) {
  const Point foot = foot_of(band, point);
  return {with_end_at(band, /*is_start=*/false, foot), with_end_at(band, /*is_start=*/true, foot)};
}

LineBand joined(const LineBand& a, const LineBand& b) {
  const Point along = (a.length() > b.length() ? a : b).direction();
  const bool is_in_order = middle_of(a).dot(along) < middle_of(b).dot(along);
  LineBand left = is_in_order ? a : b;
  const LineBand& right = is_in_order ? b : a;
  const Point gap = right.baseline.front() - left.baseline.back();
  const double height = std::max(a.height(), b.height());
  if (gap.dot(along) < -std::min(a.length(), b.length()) / 2 ||
      std::abs(gap.dot(along.downwards())) > height + 0.1 * gap.length())
    throw InputError("only lines that stand side by side can be joined");
  for (const Point& point : right.baseline) {
    if ((point - left.baseline.back()).dot(along) > 1) left.baseline.push_back(point);
  }
  left.ascent = std::max(a.ascent, b.ascent);
  left.descent = std::max(a.descent, b.descent);
  return left;
}

LineBand drawn_between(Point from, Point to, std::span<const LineBand> others, data::Size page) {
  if ((to - from).length() < kShortest)
    throw InputError("a line is drawn from one end of its baseline to the other");
  const auto nearest = std::ranges::min_element(
      others, {}, [&](const LineBand& other) { return distance_to(other, (from + to) * 0.5); });
  const double usual = std::max(page.width, page.height) / 50.0;
  LineBand band =
      nearest != others.end() ? *nearest : LineBand{{{0, 0}, {1, 0}}, 0.75 * usual, 0.25 * usual};
  // A line up or down the margin runs as it was drawn.
  const bool is_backwards = (to - from).dot(band.direction()) < -0.7 * (to - from).length();
  band.baseline = is_backwards ? std::vector{to, from} : std::vector{from, to};
  return band;
}

Place place_among(const LineBand& band, std::span<const LineBand> others, bool right_to_left) {
  const auto nearest_that = [&](const auto& qualifies) {
    std::optional<std::size_t> nearest;
    const auto distance = [&](std::size_t i) { return distance_to(others[i], middle_of(band)); };
    for (std::size_t i = 0; i < others.size(); ++i) {
      if (qualifies(others[i]) && (!nearest || distance(i) < distance(*nearest))) nearest = i;
    }
    return nearest;
  };
  const auto in_row = nearest_that([&](const LineBand& other) { return share_row(band, other); });
  const auto in_column = nearest_that(
      [&](const LineBand& other) { return !share_row(band, other) && share_column(band, other); });
  const auto goes_by_rows = [&](std::size_t i) {
    return (i > 0 && share_row(others[i], others[i - 1])) ||
           (i + 1 < others.size() && share_row(others[i], others[i + 1]));
  };
  if (in_row &&
      (!in_column || goes_by_rows(*in_column) || share_column(others[*in_column], others[*in_row])))
    return {*in_row, (fraction_along(others[*in_row], middle_of(band)) > 0.5) != right_to_left};
  std::size_t neighbour =
      in_column ? *in_column : nearest_that([](const LineBand&) { return true; }).value();
  const bool is_after = depth_below(others[neighbour], band) > 0;
  // It must not part the lines of a row.
  while (is_after
             ? neighbour + 1 < others.size() && share_row(others[neighbour], others[neighbour + 1])
             : neighbour > 0 && share_row(others[neighbour], others[neighbour - 1]))
    neighbour = is_after ? neighbour + 1 : neighbour - 1;
  return {neighbour, is_after};
}

std::pair<Text, Text> split_text(const Text& text, double fraction, const data::Sample& line,
                                 const model::Reader& reader) {
  if (text.empty()) return {};
  const data::Preprocessing& preprocessing = reader.spec().preprocessing;
  const data::ScaledImage image =
      data::scale_image(line.pixels(preprocessing.channels), preprocessing, line.image());
  const model::Reading placed = reader.read({&image, 1}, {&text, 1}).front();
  const auto left = static_cast<std::size_t>(std::ranges::count_if(
      placed.characters,
      [&](const model::ReadCharacter& c) { return c.x < fraction * image.original.width; }));
  const bool is_reversed =
      data::runs_right_to_left(text, model::direction_of(text, reader.spec().text.direction));
  const std::size_t aim = is_reversed ? text.size() - std::min(left, text.size()) : left;
  const bool has_spaces = std::ranges::any_of(text, data::is_space);
  std::size_t cut = 0;
  for (std::size_t i = 1; i <= text.size(); ++i) {
    const bool is_boundary =
        i == text.size() || (has_spaces ? data::is_space(text[i]) : !data::is_mark(text[i]));
    const auto distance = [&](std::size_t at) { return std::max(at, aim) - std::min(at, aim); };
    if (is_boundary && distance(i) < distance(cut)) cut = i;
  }
  const Text first(data::trim(TextView(text).substr(0, cut)));
  const Text second(data::trim(TextView(text).substr(cut)));
  return is_reversed ? std::pair(second, first) : std::pair(first, second);
}

}  // namespace crnn::app
