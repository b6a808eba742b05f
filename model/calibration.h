#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace crnn::model {

/// Turns the network's confidence in a text into the chance that the text is right. It is a
/// logistic regression, fitted to a run's validation lines.
struct Calibration {
  using Features = std::array<double, 3>;

  /// The regression's inputs: a constant 1, the confidence's log odds, and the logarithm of the
  /// text's length relative to a usual line's.
  static Features features(double confidence, std::size_t length) {
    constexpr double kLeast = 1e-6;
    constexpr double kUsualLength = 20;
    const double bounded = std::clamp(confidence, kLeast, 1 - kLeast);
    return {1, std::log(bounded / (1 - bounded)),
            std::log(static_cast<double>(length) / kUsualLength)};
  }

  double apply(double confidence, std::size_t length) const {
    if (length == 0) return empty;
    const Features x = features(confidence, length);
    return 1 / (1 + std::exp(-std::inner_product(x.begin(), x.end(), weights.begin(), 0.0)));
  }

  bool operator==(const Calibration&) const = default;

  Features weights = {0, 1, 0};
  /// The probability that an empty prediction is right. The network is confident of blanks wherever
  /// it sees no line, as on a whole page, so its own confidence is not used for these.
  double empty = 0;
};

}  // namespace crnn::model
