#include "data/augment/photograph.h"

#include <array>
#include <cmath>

namespace crnn::data {
namespace {

double lightness(const cv::Scalar& color) {
  return 0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2];
}

/// Applies a perspective warp, in which one end of the line is further away and so smaller.
cv::Mat seen_from_the_side(const cv::Mat& line, const Wear& wear) {
  const auto width = static_cast<float>(line.cols);
  const auto height = static_cast<float>(line.rows);
  const auto inset = [&](double most) {
    return static_cast<float>(wear.random.uniform(0, most)) * std::min(height, width / 3);
  };
  const bool left_is_far = wear.random.chance(0.5);
  const double left = left_is_far ? 0.16 : 0.03;
  const double right = left_is_far ? 0.03 : 0.16;
  const std::array<cv::Point2f, 4> from = {{{0, 0}, {width, 0}, {width, height}, {0, height}}};
  const std::array<cv::Point2f, 4> to = {{{inset(0.2), inset(left)},
                                          {width - inset(0.2), inset(right)},
                                          {width - inset(0.2), height - inset(right)},
                                          {inset(0.2), height - inset(left)}}};
  cv::Mat seen;
  cv::warpPerspective(line, seen, cv::getPerspectiveTransform(from.data(), to.data()), line.size());
  return seen;
}

cv::Mat in_three_channels(const cv::Mat& grey) {
  cv::Mat color;
  cv::cvtColor(grey, color, cv::COLOR_GRAY2RGB);
  return color;
}

}  // namespace

cv::Mat paint(const cv::Mat& line, const Wear& wear) {
  // Most models see only grey, so the two colours must differ in lightness.
  constexpr double kLeastContrast = 70;
  const auto any_color = [&] {
    return cv::Scalar{wear.random.uniform(0, 255), wear.random.uniform(0, 255),
                      wear.random.uniform(0, 255)};
  };
  cv::Scalar ink;
  cv::Scalar ground;
  while (std::abs(lightness(ink) - lightness(ground)) < kLeastContrast) {
    ink = any_color();
    ground = any_color();
  }
  if (wear.random.chance(0.3) && lightness(ink) < lightness(ground)) std::swap(ink, ground);
  cv::Mat coverage;
  in_three_channels(line).convertTo(coverage, CV_32F, 1.0 / 255);
  cv::multiply(coverage, ink - ground, coverage);
  return coverage + ground;
}

cv::Mat photograph(const cv::Mat& line, const Wear& wear) {
  const cv::Mat letters = seen_from_the_side(line, wear);
  cv::Mat light = 1 + wear.noise(line.size(), 2.5 * wear.em, wear.random.uniform(0.03, 0.16)) +
                  wear.noise(line.size(), wear.pixels(0.08, 0.5), wear.random.uniform(0, 0.05));
  if (wear.random.chance(0.3)) {
    // Raised letters cast a shadow.
    const cv::Matx23d offset(1, 0, wear.pixels(-0.06, 0.06), 0, 1, wear.pixels(0.02, 0.06));
    cv::Mat shadow;
    cv::warpAffine(letters, shadow, offset, line.size());
    cv::Mat(shadow - letters).convertTo(shadow, CV_32F, wear.random.uniform(0.1, 0.4) / 255);
    light -= shadow;
  }
  cv::Mat picture = paint(letters, wear).mul(in_three_channels(light));
  // Camera shake causes motion blur.
  if (wear.random.chance(0.3)) cv::blur(picture, picture, {1 + cvRound(wear.pixels(0, 0.14)), 1});
  return picture;
}

}  // namespace crnn::data
