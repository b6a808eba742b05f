#include "model/train/tasks/lines/crops.h"

#include <numbers>

#include <opencv2/imgproc.hpp>

#include "data/augment/wear.h"
#include "data/image/opencv.h"
#include "model/families/finder_network.h"

namespace crnn::model {
namespace {

using data::Point;
using data::Random;

double log_uniform(Random& random, double least, double most) {
  return std::exp(random.uniform(std::log(least), std::log(most)));
}

double choose_line_height(Random& random) {
  const double kind = random.uniform(0, 1);
  if (kind < 0.12) return log_uniform(random, 2.5, 14);
  if (kind < 0.17) return log_uniform(random, 40, 130);
  return kFinderLineHeight * std::exp(random.within(0.3) + random.within(0.3));
}

data::Affine choose_map(const MarkedPage& page, double strength, Random& random) {
  const data::LineBand& line = random.pick(page.bands);
  const double scale = std::min(
      5.0, choose_line_height(random) / (random.chance(0.25) ? line.height() : page.line_height));
  const double degrees =
      strength *
          (random.chance(0.12) ? random.within(22) : random.within(1.5) + random.within(1.5)) +
      (random.chance(0.15) ? random.pick(std::array{90.0, 180.0, 180.0, 180.0, 270.0}) : 0);
  const double angle = degrees * std::numbers::pi / 180;
  const double stretch = std::exp(strength * random.within(0.22));
  const Point across = Point{std::cos(angle), std::sin(angle)} * (scale * stretch);
  const Point down = Point{std::cos(angle), std::sin(angle)}.downwards() * scale +
                     across * (strength * random.within(0.08));

  // The ends of lines are harder than their middles, so crops lean towards them.
  const Point on_line = random.chance(0.5)   ? random.pick(line.baseline)
                        : random.chance(0.5) ? line.baseline.front()
                                             : line.baseline.back();
  Point centre =
      random.chance(0.25)
          ? Point{random.uniform(0, page.size.width), random.uniform(0, page.size.height)}
          : on_line + Point{random.within(0.4), random.within(0.4)} * (kCropSide / scale);
  const auto inside = [&](double at, int length) {
    const double margin = std::min(0.42 * kCropSide / scale, length / 2.0);
    return std::clamp(at, margin, length - margin);
  };
  centre = {inside(centre.x, page.size.width), inside(centre.y, page.size.height)};
  const Point origin =
      Point{kCropSide / 2.0, kCropSide / 2.0} - across * centre.x - down * centre.y;
  return {{across.x, down.x, origin.x, across.y, down.y, origin.y}};
}

/// Mirrors the crop from top to bottom, and calls its lines upright. To call text upside down, the
/// network must then know its letters, which right_way_up() relies on.
void mirror(Crop& crop) {
  cv::Mat pixels;
  cv::flip(data::as_mat(crop.pixels), pixels, 0);
  crop.pixels = data::to_image(pixels);
  for (data::LineBand& band : crop.bands) {
    band = band.moved({{1, 0, 0, 0, -1, kCropSide}});
    std::ranges::reverse(band.baseline);
    if (band.direction().x < 0) band = band.turned_over();
  }
}

/// The part that is needed is first shrunk by averaging, as the finder does, since warping alone
/// would skip thin strokes.
cv::Mat warped(const data::Image& page, const data::Affine& to_crop, Random& random) {
  const data::Affine to_page = to_crop.inverse();
  std::vector<Point> corners = data::corners_of({-4, -4, kCropSide + 8, kCropSide + 8});
  std::ranges::transform(corners, corners.begin(), to_page);
  const auto [x, y, width, height] =
      data::intersection_of(data::bounding_box(corners), {0, 0, page.width, page.height});
  if (width <= 0 || height <= 0) return {kCropSide, kCropSide, CV_8U, cv::Scalar(255)};
  cv::Mat part = data::as_mat(page)(cv::Rect(x, y, width, height));
  const double scale = (to_crop({0, 1}) - to_crop({})).length();
  if (scale < 0.8)
    cv::resize(part, part, {cvCeil(width * scale), cvCeil(height * scale)}, 0, 0, cv::INTER_AREA);
  const Point pixel{1.0 * width / part.cols, 1.0 * height / part.rows};
  // OpenCV puts a pixel's coordinates at its centre.
  const auto [a, b, unused_x, c, d, unused_y] = to_crop.rows;
  const Point origin = to_crop({x + pixel.x / 2, y + pixel.y / 2}) - Point{0.5, 0.5};
  const double around = random.chance(0.6) ? cv::mean(part)[0] + 10 : random.uniform(0, 255);
  cv::Mat crop;
  cv::warpAffine(
      part, crop,
      cv::Matx23d(a * pixel.x, b * pixel.y, origin.x, c * pixel.x, d * pixel.y, origin.y),
      {kCropSide, kCropSide}, cv::INTER_LINEAR, cv::BORDER_CONSTANT, around);
  return crop;
}

/// How much light gets through a leaf that has this on its other side, from 0 to 1.
cv::Mat seen_from_behind(const cv::Mat& crop, double line_height, double opacity, Random& random) {
  cv::Mat ink;
  cv::Mat paper;
  cv::flip(crop, ink, 1);
  ink.convertTo(ink, CV_32F);
  const int reach = cvRound(line_height / 3) + 2;
  cv::morphologyEx(ink, paper, cv::MORPH_CLOSE, cv::Mat::ones(reach, reach, CV_8U));
  cv::divide(paper - ink, paper + 1, ink);
  cv::GaussianBlur(ink, ink, {}, line_height * random.uniform(0.025, 0.07));
  return 1 - ink * opacity;
}

/// Adds the text of the leaf's other side, for which another part of the page stands in.
void add_show_through(cv::Mat& crop, const data::Image& page, data::Affine to_crop,
                      double line_height, Random& random) {
  to_crop.rows[2] += random.within(kCropSide / 3.0);
  to_crop.rows[5] += random.within(kCropSide / 3.0);
  const double opacity = random.uniform(0.15, 0.65);
  cv::multiply(crop, seen_from_behind(warped(page, to_crop, random), line_height, opacity, random),
               crop, 1, CV_8U);
}

/// Makes it the blank side of its leaf.
void turn_over(cv::Mat& crop, double line_height, Random& random) {
  const double opacity = log_uniform(random, 0.03, 0.35);
  const double paper = random.uniform(170, 250);
  seen_from_behind(crop, line_height, opacity, random).convertTo(crop, CV_8U, paper);
}

void vary_tones(cv::Mat& crop, double line_height, const data::Wear& wear) {
  Random& random = wear.random;
  const bool is_legible = line_height > 16;
  if (is_legible && wear.hits(0.15)) cv::GaussianBlur(crop, crop, {}, random.uniform(0.5, 1.3));
  if (is_legible && wear.hits(0.06)) {
    cv::morphologyEx(crop, crop, cv::MORPH_ERODE, cv::Mat::ones(2, 2, CV_8U));
  }
  if (is_legible && wear.hits(0.05)) {
    cv::adaptiveThreshold(crop, crop, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, 31,
                          random.uniform(6, 16));
  }
  cv::Mat tones;
  const double mean = cv::mean(crop)[0];
  const double gain = wear.hits(0.6) ? log_uniform(random, 0.4, 1.7) : 1;
  const double level =
      wear.hits(0.5) ? std::clamp(mean + random.uniform(-70, 60), 30.0, 245.0) : mean;
  crop.convertTo(tones, CV_32F, gain, level - gain * mean);
  if (wear.hits(0.3))
    tones += wear.noise(tones.size(), random.uniform(80, 250), random.uniform(0, 22));
  if (wear.hits(0.25)) tones += wear.noise(tones.size(), 1, random.uniform(0, 7));
  const bool is_negative = wear.hits(0.06);
  tones.convertTo(crop, CV_8U, is_negative ? -1 : 1, is_negative ? 255 : 0);
}

}  // namespace

Crop random_crop(const MarkedPage& page, double strength, Random& random) {
  const data::WithoutIpp without_ipp;
  const data::Affine to_crop = choose_map(page, strength, random);
  const std::shared_ptr<const data::Image> scan = page.pixels();
  cv::Mat pixels = warped(*scan, to_crop, random);
  const double line_height = page.line_height * (to_crop({0, 1}) - to_crop({})).length();
  const data::Wear wear{0, strength, random};
  const bool is_blank = wear.hits(0.025);
  if (is_blank) {
    turn_over(pixels, line_height, random);
  } else if (wear.hits(0.12)) {
    add_show_through(pixels, *scan, to_crop, line_height, random);
  }
  vary_tones(pixels, line_height, wear);
  Crop crop{data::to_image(pixels), {}};
  if (is_blank) return crop;
  for (const data::LineBand& band : page.bands) crop.bands.push_back(band.moved(to_crop));
  const bool is_level = to_crop.rows[0] > std::abs(to_crop.rows[3]);
  if (is_level && wear.hits(0.09)) mirror(crop);
  return crop;
}

}  // namespace crnn::model
