#include "data/augment/printers.h"

#include <algorithm>

namespace crnn::data {
namespace {

/// Binarises the line on a printer's grid of `across` by `down` dots to the em. A dot is 255 where
/// the ink exceeds `fraction` of the darkest ink, so that a hairline font survives, and otherwise
/// 0.
cv::Mat dots_of(const cv::Mat& line, double across, double down, double fraction,
                const Wear& wear) {
  const double ems = (wear.is_intricate ? 1.8 : 1) / wear.em;
  const cv::Size size(cvCeil(line.cols * across * ems), cvCeil(line.rows * down * ems));
  cv::Mat dots;
  cv::resize(line, dots, size, 0, 0, cv::INTER_AREA);
  return dots > fraction * brightest(dots);
}

}  // namespace

void print_in_dots(cv::Mat& line, const Wear& wear) {
  constexpr int kFractionBits = 3;
  const double down = wear.random.uniform(11, 16);
  const cv::Mat dots = dots_of(line, down * wear.random.uniform(1, 1.6), down, 0.36, wear);
  const double scale_x = (1 << kFractionBits) * 1.0 * line.cols / dots.cols;
  const double scale_y = (1 << kFractionBits) * 1.0 * line.rows / dots.rows;
  const int radius = cvRound(scale_y * wear.random.uniform(0.15, 0.45));
  line.setTo(0);
  for (int y = 0; y < dots.rows; ++y) {
    const double pin = wear.random.uniform(150, 255);  // Each pin wears in its own way.
    for (int x = 0; x < dots.cols; ++x) {
      if (dots.at<uchar>(y, x) == 0) continue;
      const cv::Point centre(cvRound((x + 0.5) * scale_x), cvRound((y + 0.5) * scale_y));
      cv::circle(line, centre, radius, pin, cv::FILLED, cv::LINE_AA, kFractionBits);
    }
  }
}

void print_on_thermal_paper(cv::Mat& line, const Wear& wear) {
  const double down = wear.random.uniform(16, 28);
  cv::Mat1f dots;
  dots_of(line, down, down, wear.random.uniform(0.3, 0.5), wear).convertTo(dots, CV_32F);
  // A weak heating element leaves a pale column, and the print fades in patches.
  const double weak = wear.random.uniform(0, 0.12 * wear.severity);
  for (int x = 0; x < dots.cols; ++x) {
    if (wear.random.chance(weak)) dots.col(x) *= wear.random.uniform(0.15, 0.7);
  }
  dots = dots.mul(0.85 + wear.noise(dots.size(), down, 0.12) +
                  wear.noise(dots.size(), 1, wear.random.uniform(0, 0.2)));
  cv::resize(dots, dots, line.size());
  dots.convertTo(line, CV_8U);
}

void send_by_fax(cv::Mat& line, const Wear& wear) {
  // A fax gives ten-point type 28 dots to the em horizontally. The vertical resolution is the same
  // in fine mode, and half of that in standard mode.
  const double across = wear.random.uniform(24, 34);
  const double down = wear.random.chance(0.6) ? across / 2 : across;
  cv::Mat rough;
  line.convertTo(rough, CV_32F);
  rough = rough.mul(1 + wear.noise(line.size(), std::max(1.0, 0.04 * wear.em), 0.15));
  const cv::Mat dots = dots_of(rough, across, down, wear.random.uniform(0.18, 0.36), wear);
  cv::resize(dots, line, line.size(), 0, 0, cv::INTER_NEAREST);
}

void photocopy(cv::Mat& line, const Wear& wear) {
  // Each generation rounds the letters, and then fills them in or breaks them up.
  const double threshold = wear.random.uniform(0.3, 0.5);
  for (auto generations = 1 + wear.random.below(2); generations > 0; --generations) {
    cv::Mat soft;
    line.convertTo(soft, CV_32F);
    cv::GaussianBlur(soft, soft, {}, wear.pixels(0.012, 0.024));
    soft /= std::max(1.0, brightest(soft));
    soft += wear.noise(soft.size(), std::max(1.0, 0.035 * wear.em),
                       wear.random.uniform(0.05, std::min(0.14 * wear.severity, 0.16)));
    line = soft > threshold;
  }
}

void dither(cv::Mat& line, const Wear& wear) {
  const double dot = std::max(1.0, wear.pixels(0.02, 0.05));
  cv::Mat1f tones;
  line.convertTo(tones, CV_32F, 1 / std::max(1.0, brightest(line)));
  cv::resize(tones, tones, {cvCeil(line.cols / dot), cvCeil(line.rows / dot)}, 0, 0,
             cv::INTER_AREA);
  tones += wear.random.uniform(0.05, 0.25);
  cv::Mat1b dots(tones.size());
  // Sierra's short filter spreads each dot's error to the right and below.
  cv::copyMakeBorder(tones, tones, 0, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  for (int y = 0; y < dots.rows; ++y) {
    for (int x = 1; x <= dots.cols; ++x) {
      const bool is_black = tones(y, x) > 0.5F;
      const float error = std::min(tones(y, x), 1.0F) - (is_black ? 1.0F : 0.0F);
      dots(y, x - 1) = is_black ? 255 : 0;
      tones(y, x + 1) += error / 2;
      tones(y + 1, x - 1) += error / 4;
      tones(y + 1, x) += error / 4;
    }
  }
  cv::resize(dots, line, line.size(), 0, 0, cv::INTER_NEAREST);
}

}  // namespace crnn::data
