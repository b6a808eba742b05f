#include "data/image/augment.h"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

namespace crnn::data {
namespace {

/// Slant, tilt, and a change of the letters' height and baseline. Lengths are shares of the height.
cv::Mat warp(const cv::Mat& line, int width, double strength, Random& random) {
  const double height = line.rows;
  const double slant = random.within(0.12 * strength);
  // Slanting moves the corners sideways; the inset keeps the first and last letters in the picture.
  const double inset = std::min(std::abs(slant) * height / 2, width / 8.0);
  const double scale_x = (width - 2 * inset) / line.cols;
  const double scale_y = 1 + random.within(0.08 * strength);
  const double tilt = random.within(0.08 * strength) * height / std::max<double>(line.cols, height);
  const double lift = random.within(0.04 * strength) * height;
  const cv::Point2d from((line.cols - 1) / 2.0, (height - 1) / 2);
  const cv::Point2d to((width - 1) / 2.0, from.y + lift);
  const cv::Matx23d transform(scale_x, slant, to.x - scale_x * from.x - slant * from.y,  //
                              tilt, scale_y, to.y - tilt * from.x - scale_y * from.y);
  cv::Mat warped;
  cv::warpAffine(line, warped, transform, {width, line.rows}, cv::INTER_LINEAR,
                 cv::BORDER_REPLICATE);
  return warped;
}

/// Gamma, which thickens or thins the strokes' soft edges, and a loss of contrast.
void change_tone(cv::Mat& line, double strength, Random& random) {
  const double gamma = std::exp(random.within(0.4 * strength));
  const bool faded = random.chance(0.3);
  const double fade = faded ? std::min(0.2 * strength, 0.35) * 255 : 0;
  const double black = random.uniform(0, fade);
  const double white = 255 - random.uniform(0, fade);
  cv::Mat_<uchar> table(1, 256);
  for (int value = 0; value < 256; ++value) {
    table(value) =
        cv::saturate_cast<uchar>(black + (white - black) * std::pow(value / 255.0, gamma));
  }
  cv::LUT(line, table, line);
}

void add_noise(cv::Mat& line, double deviation, Random& random) {
  cv::Mat noise(line.size(), CV_16SC(line.channels()));
  cv::RNG(random.next())
      .fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(deviation));
  cv::add(line, noise, line, cv::noArray(), CV_8U);
}

}  // namespace

cv::Mat augment(const cv::Mat& line, int width, double strength, Random& random) {
  cv::Mat result;
  // Warping blurs a little, so some lines skip it and stay as sharp as those read later.
  if (strength > 0 && random.chance(0.8)) {
    result = warp(line, width, strength, random);
  } else {
    cv::resize(line, result, {width, line.rows});
  }
  if (strength == 0) return result;
  change_tone(result, strength, random);
  if (random.chance(0.2)) add_noise(result, random.uniform(0, 12 * strength), random);
  return result;
}

}  // namespace crnn::data
