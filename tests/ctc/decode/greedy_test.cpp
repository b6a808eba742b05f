#include "ctc/decode/greedy.h"

#include <cmath>

#include <gtest/gtest.h>

namespace crnn::ctc {
namespace {

using Floats = std::vector<float>;

TEST(Greedy, MergesRepeatsButNotAcrossABlank) {
  const Decoded decoded =
      decode_greedy(std::vector{0, 1, 1, 0, 1, 2, 2}, Floats{.1f, .5f, .9f, .2f, .6f, .8f, .7f});
  EXPECT_EQ(decoded.labels, (std::vector{1, 1, 2}));
  EXPECT_EQ(decoded.confidences, (Floats{.9f, .6f, .8f}));
  EXPECT_EQ(decoded.confidence, .6f);
}

TEST(Greedy, AnEmptyLineHasItsWeakestBlanksConfidence) {
  const Decoded decoded = decode_greedy(std::vector{3, 3}, Floats{.9f, .4f}, /*blank=*/3);
  EXPECT_TRUE(decoded.labels.empty());
  EXPECT_EQ(decoded.confidence, .4f);
}

TEST(Greedy, NaNGivesNoConfidence) {
  EXPECT_EQ(decode_greedy(std::vector{1, 2, 3}, Floats{.9f, NAN, .8f}).confidence, 0);
}

}  // namespace
}  // namespace crnn::ctc
