#pragma once

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "data/system/random.h"

namespace crnn::data {

/// The chances and sizes of one line's damage. Lengths are in ems, so that the damage looks the
/// same at any resolution.
struct Wear {
  int em;  ///< In pixels.
  double strength;
  Random& random;
  /// Whether the script tells its letters apart by dots and small loops, which coarse damage loses.
  bool is_intricate = false;
  /// Scales how bad the damage is. It grows more slowly than `strength`, which scales how many
  /// lines are damaged, so that they stay legible.
  double severity = std::sqrt(strength);

  bool hits(double probability) const { return random.chance(probability * strength); }
  double pixels(double least, double most) const { return random.uniform(least, most) * em; }

  /// Returns Gaussian noise that varies smoothly over `grain` pixels.
  cv::Mat noise(cv::Size size, double grain, double deviation) const {
    cv::Mat field(cvCeil(size.height / grain) + 1, cvCeil(size.width / grain) + 1, CV_32F);
    cv::RNG(random.next()).fill(field, cv::RNG::NORMAL, 0, deviation);
    if (grain > 1) cv::resize(field, field, {}, grain, grain, cv::INTER_LINEAR);
    return field(cv::Rect({}, size)).clone();
  }
};

inline double brightest(const cv::Mat& image) {
  double most = 0;
  cv::minMaxLoc(image, nullptr, &most);
  return most;
}

}  // namespace crnn::data
