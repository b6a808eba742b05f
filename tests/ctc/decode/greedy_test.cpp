#include "ctc/decode/greedy.h"

#include <cmath>

#include <gtest/gtest.h>

namespace crnn::ctc {
namespace {

using Floats = std::vector<float>;

TEST(Collapse, MergesRepeatsButNotAcrossABlank) {
  std::vector<std::tuple<int, float, int, int>> found;
  for (const auto& [label, confidence, first, last] :
       collapse(std::vector{0, 1, 1, 0, 1, 2, 2}, Floats{.1f, .5f, .9f, .2f, .6f, .8f, .7f})) {
    found.emplace_back(label, confidence, first, last);
  }
  EXPECT_EQ(found, (decltype(found){{1, .9f, 1, 2}, {1, .6f, 4, 4}, {2, .8f, 5, 6}}));
}

TEST(Collapse, NaNGivesNoConfidence) {
  EXPECT_EQ(collapse(std::vector{2}, Floats{NAN}).at(0).confidence, 0);
}

}  // namespace
}  // namespace crnn::ctc
