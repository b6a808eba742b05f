#include "data/synth/reusing_source.h"

#include <map>

#include <gtest/gtest.h>

namespace crnn::data {
namespace {

TEST(ReusingSource, GivesEachLineItsUsesFarApart) {
  constexpr std::uint64_t kGap = ReusingSource::kGap;
  for (const int uses : {2, 7, 16, 1024}) {
    const ReusingSource source(nullptr, uses);
    std::map<std::uint64_t, std::vector<std::uint64_t>> indices;  // By rendered line.
    for (std::uint64_t index = 0; index < (kGap + 100) * uses; ++index) {
      indices[source.rendered_index(index)].push_back(index);
    }
    for (std::uint64_t line = kGap; line < kGap + 100; ++line) {
      ASSERT_EQ(indices[line].size(), uses);
      for (int use = 1; use < uses; ++use) {
        EXPECT_GT(indices[line][use] - indices[line][use - 1], kGap / 2);
      }
    }
  }
}

}  // namespace
}  // namespace crnn::data
