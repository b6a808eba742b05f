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

TEST(ReusingSource, KeepsNothingThatChangesALine) {
  SynthSettings settings;
  settings.fonts = {"Noto Sans"};
  const auto plain = std::make_shared<SynthSource>(
      settings, Corpus("words", {U"one two three four five"}), TextSettings(), Preprocessing(), 1);
  const ReusingSource source(plain, 4);
  // The second has the first one's slot, and the third is another use of the first one's line.
  const std::uint64_t first = 4 * ReusingSource::kGap;
  const std::uint64_t indices[] = {first, 3 * first, first - ReusingSource::kGap + 1, first};
  ASSERT_EQ(source.rendered_index(indices[2]), source.rendered_index(first));
  for (const std::uint64_t index : indices) {
    const std::uint64_t rendered = source.rendered_index(index);
    EXPECT_EQ(source.expected_width(index), plain->expected_width(rendered));
    for (const Preprocessing& way :
         {Preprocessing{}, reader_preprocessing(32, 1), {.height = 48}}) {
      const Line found = source.line(index, way);
      const Line expected = plain->line(rendered, way);
      EXPECT_EQ(found.label, expected.label);
      EXPECT_EQ(found.image.pixels.samples, expected.image.pixels.samples);
    }
  }
}

}  // namespace
}  // namespace crnn::data
