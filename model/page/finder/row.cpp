#include "model/page/finder/row.h"

#include <algorithm>
#include <cmath>

#include <opencv2/core.hpp>

#include "model/page/finder/level_page.h"

namespace crnn::model {
namespace {

double centre_x(const cv::Rect& box) {
  return centre_of(box).x;
}

double quantile(const auto& letters, double fraction, const auto& measure) {
  std::vector<double> values(std::ranges::size(letters));
  std::ranges::transform(letters, values.begin(), measure);
  const auto nth = values.begin() + std::lround(fraction * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

}  // namespace

void Row::add(const cv::Rect& letter) {
  letters_.insert(std::ranges::upper_bound(letters_, centre_x(letter), {}, centre_x), letter);
  box_ |= letter;
}

void Row::join(const Row& other) {
  for (const cv::Rect& letter : other.letters_) add(letter);
  if (other.seed_ >= 0) seed_ = other.seed_;
}

void Row::reach(const cv::Rect& mark) {
  box_ |= cv::Rect(mark.x, box_.y, mark.width, 1);
}

double Row::size() const {
  return quantile(letters_, 0.5, &cv::Rect::height);
}

double Row::middle_at(double x) const {
  const auto count = std::min<std::ptrdiff_t>(13, std::ssize(letters_));
  const auto nearest = std::ranges::lower_bound(letters_, x, {}, centre_x) - letters_.begin();
  const auto first = letters_.begin() + std::clamp<std::ptrdiff_t>(nearest - count / 2, 0,
                                                                   std::ssize(letters_) - count);
  return quantile(std::ranges::subrange(first, first + count), 0.5,
                  [](const cv::Rect& letter) { return centre_of(letter).y; });
}

data::LineShape Row::shape() const {
  const double height = size();
  // The outline has a minimum extent, because a line without ascenders or descenders may still have
  // accents and commas.
  const auto reach = [&](double least, const auto& extent) {
    return std::clamp(quantile(letters_, 0.95, extent) + 0.2 * height, least * height, 2 * height);
  };
  const double above =
      reach(1.15, [&](const cv::Rect& box) { return middle_at(centre_x(box)) - box.y; });
  const double below =
      reach(0.95, [&](const cv::Rect& box) { return box.br().y - middle_at(centre_x(box)); });
  const double drop = quantile(
      letters_, 0.4, [&](const cv::Rect& box) { return box.br().y - middle_at(centre_x(box)); });

  const double start = left() - 0.3 * height;
  const double length = box_.width + 0.6 * height;
  const int steps = std::max(1, cvRound(length / (12 * height)));
  data::LineShape shape;
  shape.outline.resize(2 * steps + 2);
  for (int i = 0; i <= steps; ++i) {
    const double x = start + length * i / steps;
    const double middle = middle_at(x);
    shape.outline[i] = {x, middle - above};
    shape.outline[2 * steps + 1 - i] = {x, middle + below};
    shape.baseline.push_back({x, middle + drop});
  }
  return shape;
}

}  // namespace crnn::model
