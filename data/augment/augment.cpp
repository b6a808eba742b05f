#include "data/augment/augment.h"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "data/image/codecs/encode.h"
#include "data/image/opencv.h"

namespace crnn::data {
namespace {

enum class Paper : std::uint8_t { any, white };

/// Applies a random slant and tilt, and changes the letters' height and baseline. Lengths are
/// fractions of the line's height.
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

/// Applies a random gamma, which thickens or thins the strokes' soft edges, and sometimes lowers
/// the contrast.
void change_tone(cv::Mat& line, double strength, Paper paper, Random& random) {
  const double gamma = std::exp(random.within(0.4 * strength));
  const bool faded = random.chance(0.3);
  const double fade = faded ? std::min(0.2 * strength, 0.35) * 255 : 0;
  const double black = random.uniform(0, fade);
  const double white = paper == Paper::white ? 255 : 255 - random.uniform(0, fade);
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

/// Adds the edge of a neighbouring line above or below. A shifted copy of the line itself stands in
/// for the neighbour.
void add_neighbor(cv::Mat& line, const cv::Mat& source, int direction, Random& random) {
  const double down = direction * random.uniform(0.72, 0.95) * line.rows;
  const int along = static_cast<int>(random.below(line.cols));
  cv::Mat twice;
  cv::hconcat(source, source, twice);
  const int rows = line.rows - static_cast<int>(std::abs(down));
  cv::Mat edge = line(cv::Rect(0, direction > 0 ? line.rows - rows : 0, line.cols, rows));
  cv::min(edge, twice(cv::Rect(along, direction > 0 ? 0 : line.rows - rows, line.cols, rows)),
          edge);
}

/// Warps the line by a displacement field. `knots` [2, n] hold the offsets at n places along the
/// top and bottom edges, and the offsets between them are interpolated.
void displace(cv::Mat& line, const cv::Mat2f& knots) {
  if (line.cols >= kWarpLimit) return;
  cv::Mat2f map;
  cv::resize(knots, map, line.size());
  for (int y = 0; y < map.rows; ++y) {
    for (int x = 0; x < map.cols; ++x) map(y, x) += cv::Vec2f(x, y);
  }
  cv::remap(line.clone(), line, map, {}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
}

/// Applies an elastic distortion, like that of handwriting or a lens. The top and the bottom move
/// independently, which varies the letters' size and slant along the line.
void distort(cv::Mat& line, double reach, Random& random) {
  cv::Mat2f knots(2, 2 + 2 * line.cols / line.rows);
  cv::RNG(random.next()).fill(knots, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(reach));
  displace(line, knots);
}

/// Letters grow towards one end, as in a photograph that was taken from the side.
void add_perspective(cv::Mat& line, float reach) {
  displace(line, cv::Mat2f({2, 2}, {{0, reach}, {0, -reach}, {0, -reach}, {0, reach}}));
}

void change_stroke_weight(cv::Mat& line, double fraction, Random& random) {
  const cv::Mat cross = cv::getStructuringElement(cv::MORPH_CROSS, {3, 3});
  cv::Mat changed;
  cv::morphologyEx(line, changed, random.chance(0.5) ? cv::MORPH_ERODE : cv::MORPH_DILATE, cross);
  cv::addWeighted(line, 1 - fraction, changed, fraction, 0, line);
}

void add_show_through(cv::Mat& line, double fraction, Random& random) {
  cv::Mat back;
  cv::flip(line, back, random.chance(0.5) ? 1 : -1);
  cv::GaussianBlur(back, back, {}, 0.03 * line.rows);
  cv::addWeighted(line, 1, back, fraction, -255 * fraction, line);
}

/// Fades a span narrower than a letter, as a dry pen or a crease does.
void mask_span(cv::Mat& line, Random& random) {
  const int first = static_cast<int>(random.below(line.cols));
  const int end = std::min(line.cols, first + cvCeil(random.uniform(0.03, 0.12) * line.rows));
  cv::Mat span = line.colRange(first, end);
  const double kept = random.uniform(0, 0.6);
  span.convertTo(span, -1, kept, 255 * (1 - kept));
}

cv::Mat warp_and_tone(const cv::Mat& line, int width, double strength, Paper paper,
                      Random& random) {
  cv::Mat result;
  // Warping blurs a little, so some lines skip it and stay as sharp as lines at inference.
  if (strength > 0 && random.chance(0.8) && std::max(line.cols, width) < kWarpLimit) {
    result = warp(line, width, strength, random);
  } else {
    cv::resize(line, result, {width, line.rows});
  }
  if (strength == 0) return result;
  change_tone(result, strength, paper, random);
  if (random.chance(0.2)) add_noise(result, random.uniform(0, 12 * strength), random);
  return result;
}

}  // namespace

Image augment(const Image& line, int width, double strength, Random& random) {
  const WithoutIpp without_ipp;
  return to_image(warp_and_tone(as_mat(line), width, strength, Paper::any, random));
}

Image augment_normalized(const Image& image, int width, double strength, Random& random) {
  const WithoutIpp without_ipp;
  const cv::Mat line = as_mat(image);
  const auto happens = [&](double probability) { return random.chance(probability * strength); };
  const double height = line.rows;
  cv::Mat result = line.clone();
  for (const int direction : {-1, 1}) {
    if (happens(0.2)) add_neighbor(result, line, direction, random);
  }
  if (happens(0.3)) change_stroke_weight(result, random.uniform(0, 0.5), random);
  if (happens(0.1)) add_show_through(result, random.uniform(0.05, 0.25), random);
  if (happens(0.2)) mask_span(result, random);
  if (happens(0.4)) distort(result, random.uniform(0.01, 0.035) * height, random);
  if (happens(0.1)) add_perspective(result, static_cast<float>(random.within(0.04) * height));
  if (happens(0.1)) cv::GaussianBlur(result, result, {}, random.uniform(0.012, 0.028) * height);
  if (happens(0.1)) {
    as_mat(with_jpeg_artefacts(to_image(result), cvRound(random.uniform(30, 80)))).copyTo(result);
  }
  return to_image(warp_and_tone(result, width, strength, Paper::white, random));
}

}  // namespace crnn::data
