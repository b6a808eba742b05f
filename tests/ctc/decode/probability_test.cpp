#include "ctc/decode/probability.h"

#include <cmath>
#include <map>
#include <random>

#include <gtest/gtest.h>

#include "ctc/decode/greedy.h"

namespace crnn::ctc {
namespace {

TEST(Probability, IsTheSumOverEveryPath) {
  constexpr int kFrames = 6;
  constexpr int kClasses = 3;
  std::mt19937 generator(1);  // NOLINT(bugprone-random-generator-seed): tests are seeded.
  std::vector<float> values(kFrames * kClasses);
  for (float& value : values) value = -1.1F - static_cast<float>(generator() % 1000) / 300;
  values[4] = kImpossible;
  const Frames frames{values, kClasses};

  std::map<std::vector<int>, double> expected = {{{1, 1, 1, 1}, 0}};  // It needs seven frames.
  for (int number = 0; number < std::pow(kClasses, kFrames); ++number) {
    std::vector<int> path;
    double log_probability = 0;
    for (int t = 0, rest = number; t < kFrames; ++t, rest /= kClasses) {
      log_probability += frames[t][path.emplace_back(rest % kClasses)];
    }
    std::vector<int> labels;
    for (const Emission& emission : collapse(path, values)) labels.push_back(emission.label);
    expected[labels] += std::exp(log_probability);
  }
  for (const auto& [labels, sum] : expected)
    EXPECT_NEAR(probability(frames, labels), sum, 1e-12 * sum);
}

TEST(Probability, IsZeroForANaN) {
  const std::vector<float> values = {-0.1F, -3, NAN, NAN, -0.1F, -3};
  EXPECT_EQ(probability({values, 2}, std::vector{1}), 0);
}

}  // namespace
}  // namespace crnn::ctc
