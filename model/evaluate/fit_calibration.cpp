#include "model/evaluate/fit_calibration.h"

#include <algorithm>

#include <opencv2/core.hpp>

namespace crnn::model {
namespace {

constexpr std::size_t kBins = 5;
constexpr std::size_t kFolds = 5;

struct Forecast {
  double chance;
  bool right;
};

Forecast forecast(const ScoredLine& line, const std::optional<Calibration>& calibration) {
  return {
      calibration ? calibration->apply(line.confidence, line.prediction.size()) : line.confidence,
      line.prediction == line.label};
}

double mean_gap(std::vector<Forecast> forecasts) {
  std::ranges::stable_sort(forecasts, {}, &Forecast::chance);
  std::array<double, kBins> gaps{};
  for (std::size_t i = 0; i < forecasts.size(); ++i) {
    gaps[i * kBins / forecasts.size()] += forecasts[i].chance - (forecasts[i].right ? 1 : 0);
  }
  double sum = 0;
  for (const double gap : gaps) sum += std::abs(gap);
  return sum / static_cast<double>(forecasts.size());
}

}  // namespace

// Newton's method, with a unit Gaussian prior around the identity.
Calibration fit_calibration(std::span<const ScoredLine> lines) {
  constexpr int kMostSteps = 100;
  constexpr double kLongestStep = 0.5;  // A full Newton step overshoots from a confident start.
  const cv::Vec3d prior(Calibration().weights.data());
  Calibration calibration;
  for (int i = 0; i < kMostSteps; ++i) {
    cv::Vec3d gradient = cv::Vec3d(calibration.weights.data()) - prior;
    cv::Matx33d curvature = cv::Matx33d::eye();
    for (const ScoredLine& line : lines) {
      if (line.prediction.empty() || std::isnan(line.confidence)) continue;
      const cv::Vec3d x(Calibration::features(line.confidence, line.prediction.size()).data());
      const auto [chance, right] = forecast(line, calibration);
      gradient += (chance - (right ? 1 : 0)) * x;
      curvature += chance * (1 - chance) * x * x.t();
    }
    const cv::Vec3d step = curvature.solve(gradient, cv::DECOMP_LU);
    const double length = cv::norm(step);
    for (int k = 0; k < 3; ++k)
      calibration.weights[k] -= step[k] * std::min(1.0, kLongestStep / (1 + 0.1 * i) / length);
    if (length < 1e-6) break;
  }
  // One extra wrong prediction is counted, so that the probability is 0 when there is no evidence.
  double empty_readings = 1;
  for (const ScoredLine& line : lines) {
    if (!line.prediction.empty()) continue;
    ++empty_readings;
    if (line.label.empty()) ++calibration.empty;
  }
  calibration.empty /= empty_readings;
  return calibration;
}

double calibration_error(std::span<const ScoredLine> lines,
                         const std::optional<Calibration>& calibration) {
  std::vector<Forecast> forecasts;
  for (const ScoredLine& line : lines) forecasts.push_back(forecast(line, calibration));
  return mean_gap(std::move(forecasts));
}

double cross_validated_calibration_error(std::span<const ScoredLine> lines) {
  std::vector<Forecast> forecasts;
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    std::vector<ScoredLine> others;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (i % kFolds != fold) others.push_back(lines[i]);
    }
    const Calibration calibration = fit_calibration(others);
    for (std::size_t i = fold; i < lines.size(); i += kFolds) {
      forecasts.push_back(forecast(lines[i], calibration));
    }
  }
  return mean_gap(std::move(forecasts));
}

}  // namespace crnn::model
