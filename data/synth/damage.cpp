#include "data/synth/damage.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <opencv2/imgproc.hpp>

#include "data/image/encode.h"
#include "data/image/opencv.h"

namespace crnn::data {
namespace {

constexpr double kClearEdge = 0.07;  // In ems.

/// Lengths are in ems, so that the damage looks the same at any resolution.
class Damage {
 public:
  Damage(int em, double strength, Random& random)
      : em_(em), strength_(strength), severity_(std::sqrt(strength)), random_(random) {}

  cv::Mat apply(const cv::Mat& ink) {
    cv::Mat line = add_margins(ink);
    if (hits(0.3)) line = bend(line);
    if (hits(0.15)) add_neighbour(line, ink, /*above=*/true);
    if (hits(0.15)) add_neighbour(line, ink, /*above=*/false);
    if (hits(0.1)) add_specks(line);
    if (hits(0.5)) spread(line);
    if (strength_ == 0) return 255 - line;
    // A bilevel scan has no paper, blur or noise left in it.
    if (hits(0.15)) return binarize(line);

    cv::Mat page = put_on_paper(line);
    if (hits(0.4)) cv::GaussianBlur(page, page, {}, pixels(0.008, 0.025 * severity_));
    if (hits(0.1)) lower_resolution(page);
    if (hits(0.3)) page += noise(page.size(), 1, random_.uniform(2, 12 * severity_));
    page.convertTo(page, CV_8U);
    return hits(0.2) ? compress(page) : page;
  }

 private:
  bool hits(double share) { return random_.chance(share * strength_); }
  double pixels(double least, double most) { return random_.uniform(least, most) * em_; }

  /// Normal, and smooth over `grain` pixels.
  cv::Mat noise(cv::Size size, double grain, double deviation) {
    cv::Mat field(cvCeil(size.height / grain) + 1, cvCeil(size.width / grain) + 1, CV_32F);
    cv::RNG(random_.next()).fill(field, cv::RNG::NORMAL, 0, deviation);
    if (grain > 1) cv::resize(field, field, {}, grain, grain, cv::INTER_LINEAR);
    return field(cv::Rect({}, size)).clone();
  }

  cv::Mat add_margins(const cv::Mat& ink) {
    const auto margin = [&] { return 1 + cvRound(pixels(0, kMaxMargin)); };
    const int top = margin();
    const int bottom = margin();
    const int left = margin();
    // Padding repeats the last column, and would draw any ink there out into a dash.
    const int right = std::max(margin(), cvCeil(kClearEdge * em_));
    cv::Mat line;
    cv::copyMakeBorder(ink, line, top, bottom, left, right, cv::BORDER_CONSTANT, 0);
    return line;
  }

  /// Skew, the wave of a page that does not lie flat, and small distortions of the letters.
  cv::Mat bend(const cv::Mat& line) {
    const double skew = random_.within(std::min(0.12 * em_, 0.03 * line.cols) * severity_);
    const double wave = pixels(0, 0.04 * severity_);
    const double period = pixels(6, 20);
    const double phase = random_.uniform(0, 2 * std::numbers::pi);
    const double jitter = pixels(0, 0.015 * severity_);
    const int room = cvCeil(std::abs(skew) + wave);
    const cv::Size size(line.cols, line.rows + 2 * room);
    cv::Mat_<float> from_x = noise(size, 0.4 * em_, jitter);
    cv::Mat_<float> from_y = noise(size, 0.4 * em_, jitter);
    for (int x = 0; x < size.width; ++x) {
      const double lift = skew * (2.0 * x / size.width - 1) +
                          wave * std::sin(phase + 2 * std::numbers::pi * x / period) - room;
      for (int y = 0; y < size.height; ++y) {
        from_x(y, x) += static_cast<float>(x);
        from_y(y, x) += static_cast<float>(y + lift);
      }
    }
    cv::Mat bent;
    cv::remap(line, bent, from_x, from_y, cv::INTER_LINEAR);
    return bent;
  }

  /// The descenders of the line above, or the ascenders of the one below. This line's own ink,
  /// mirrored, stands in for them.
  void add_neighbour(cv::Mat& line, const cv::Mat& ink, bool above) {
    const int rows = std::clamp(cvRound(pixels(0.05, 0.2)), 1, ink.rows);
    const int added = rows * 2 / 3;
    cv::copyMakeBorder(line, line, above ? added : 0, above ? 0 : added, 0, 0, cv::BORDER_CONSTANT,
                       0);
    cv::Mat bits;
    cv::flip(ink(cv::Rect(0, above ? ink.rows - rows : 0, ink.cols, rows)), bits, 1);
    cv::Mat edge = line(cv::Rect({0, above ? 0 : line.rows - rows}, bits.size()));
    edge += bits;
  }

  /// Smaller than a full stop, which they must not be taken for.
  void add_specks(cv::Mat& line) {
    for (auto left = 1 + random_.below(1 + line.cols / em_); left > 0; --left) {
      const int x = static_cast<int>(random_.below(line.cols - cvFloor(kClearEdge * em_)));
      const int y = static_cast<int>(random_.below(line.rows));
      cv::circle(line, {x, y}, cvRound(pixels(0, 0.02)), 255, cv::FILLED);
    }
  }

  /// Ink that runs or falls short, with rough edges. The threshold follows the darkest ink, so
  /// that a hairline font survives.
  void spread(cv::Mat& line) {
    cv::Mat soft;
    line.convertTo(soft, CV_32F);
    cv::GaussianBlur(soft, soft, {}, pixels(0.012, 0.025 * severity_));
    double darkest = 0;
    cv::minMaxLoc(soft, nullptr, &darkest);
    const double roughness = random_.uniform(0, 0.2 * severity_);
    soft = soft.mul(1 + noise(soft.size(), std::max(1.0, 0.05 * em_), roughness));
    const double threshold = random_.uniform(0.2, 0.5) * darkest;
    const double gain = 127 / threshold * random_.uniform(1, 2);
    soft.convertTo(line, CV_8U, gain, 127 - gain * threshold);
  }

  static cv::Mat binarize(const cv::Mat& line) {
    double darkest = 0;
    cv::minMaxLoc(line, nullptr, &darkest);
    return line < 0.35 * darkest;
  }

  /// Uneven paper, grain, print that shows through from the back, and ink of uneven density.
  cv::Mat put_on_paper(const cv::Mat& line) {
    cv::Mat coverage;
    line.convertTo(coverage, CV_32F, 1.0 / 255);
    const double white = 255 - random_.uniform(0, std::min(60 * severity_, 90.0));
    const double black = random_.uniform(0, std::min(60 * severity_, 90.0));
    cv::Mat paper(line.size(), CV_32F, white);
    if (hits(0.25)) paper += noise(line.size(), 2.0 * em_, random_.uniform(0, 14 * severity_));
    if (hits(0.15)) paper += noise(line.size(), 0.1 * em_, random_.uniform(0, 8 * severity_));
    if (hits(0.1)) {
      cv::Mat back;
      cv::flip(coverage, back, -1);
      cv::GaussianBlur(back, back, {}, 0.04 * em_);
      paper -= back * random_.uniform(10, 35 * severity_);
    }
    if (hits(0.15)) coverage = coverage.mul(0.85 + noise(line.size(), 0.5 * em_, 0.1));
    return paper - coverage.mul(paper - black);
  }

  void lower_resolution(cv::Mat& page) {
    const double scale = random_.uniform(0.4, 0.7) / std::max(1.0, severity_);
    const cv::Size size = page.size();
    cv::resize(page, page, {cvCeil(size.width * scale), cvCeil(size.height * scale)}, 0, 0,
               cv::INTER_AREA);
    cv::resize(page, page, size);
  }

  cv::Mat compress(const cv::Mat& page) {
    const int quality = cvRound(random_.uniform(20 / std::max(1.0, strength_), 80));
    return as_mat(with_jpeg_artefacts(to_image(page), quality)).clone();
  }

  int em_;
  double strength_;
  double severity_;  // Grows more slowly than the number of lines hit, to keep them legible.
  Random& random_;
};

}  // namespace

cv::Mat print_and_scan(const cv::Mat& ink, int em, double strength, Random& random) {
  return Damage(em, strength, random).apply(ink);
}

}  // namespace crnn::data
