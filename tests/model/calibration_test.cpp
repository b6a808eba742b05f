#include <gtest/gtest.h>

#include "data/system/random.h"
#include "model/evaluate/fit_calibration.h"

namespace crnn::model {
namespace {

/// Each is right with the chance that `truth` gives it.
std::vector<ScoredLine> lines_of(const Calibration& truth, int count) {
  data::Random random{1};
  std::vector<ScoredLine> lines(count);
  for (ScoredLine& line : lines) {
    line.prediction = Text(1 + random.below(60), U'a');
    line.confidence = static_cast<float>(1 / (1 + std::exp(random.uniform(-9, 3))));
    if (random.chance(truth.apply(line.confidence, line.prediction.size())))
      line.label = line.prediction;
  }
  return lines;
}

TEST(Calibration, FindsTheCurveThatMadeTheLines) {
  const Calibration truth{{-2, 0.5, -0.7}};
  const std::vector<ScoredLine> lines = lines_of(truth, 5000);
  const Calibration found = fit_calibration(lines);
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(found.weights[i], truth.weights[i], 0.12);
  EXPECT_GT(calibration_error(lines, {}), 0.3);
  EXPECT_LT(cross_validated_calibration_error(lines), 0.02);
}

TEST(Calibration, AnEmptyReadingIsTrustedOnlyOnEvidence) {
  std::vector<ScoredLine> lines = lines_of({}, 3);
  EXPECT_EQ(fit_calibration(lines).apply(0.99, 0), 0);
  lines.resize(6);
  EXPECT_EQ(fit_calibration(lines).apply(0.99, 0), 0.75);
}

TEST(Calibration, LinesThatAreAllWrongOrAllRightGiveAFiniteFit) {
  for (const double bias : {-1e3, 1e3}) {
    const double chance = fit_calibration(lines_of({{bias, 0, 0}}, 500)).apply(0.9, 20);
    EXPECT_NEAR(chance, bias > 0 ? 1 : 0, 0.02);
  }
}

}  // namespace
}  // namespace crnn::model
