#include "model/read/pattern.h"

#include <cmath>
#include <regex>

#include <gtest/gtest.h>

#include "data/system/random.h"

namespace crnn::model {
namespace {

std::string random_pattern(data::Random& random, int depth) {
  static constexpr std::array kAtoms = {"a", "b", "1", ".", "[ab]", "[^a]", "\\d", "[a-b1]"};
  static constexpr std::array kCounts = {"",  "",    "",      "?",    "*",
                                         "+", "{2}", "{1,2}", "{2,}", "{0,2}"};
  std::string pattern;
  for (std::uint64_t parts = 1 + random.below(3); parts > 0; --parts) {
    // std::regex takes exponential time over a repeated group that may be empty.
    pattern += depth > 0 && random.chance(0.3)
                   ? "(" + random_pattern(random, depth - 1) + "|" + random_pattern(random, 0) +
                         (random.chance(0.5) ? ")" : "){1,2}")
                   : std::string(random.pick(kAtoms)) + random.pick(kCounts);
  }
  return pattern;
}

TEST(Pattern, GivesTheBestPathThatTheStandardLibraryMatches) {
  constexpr int kClasses = 4;
  ModelSpec spec;
  spec.charset = data::Charset(U"ab1");
  int matches = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    data::Random random{seed};
    const std::string pattern = random_pattern(random, 1);
    const std::regex reference(pattern);
    const int length = 1 + static_cast<int>(random.below(5));
    std::vector<float> values(std::size_t{1} * length * kClasses);
    for (float& value : values) value = static_cast<float>(random.uniform(-6, 0));
    const ctc::Frames frames{values, kClasses};

    std::optional<std::vector<int>> expected;
    double best = ctc::kImpossible;
    for (int path = 0; path < std::pow(kClasses, length); ++path) {
      std::vector<int> labels;
      double score = 0;
      for (int t = 0, rest = path, before = 0; t < length;
           ++t, before = rest % kClasses, rest /= kClasses) {
        score += frames[t][rest % kClasses];
        if (rest % kClasses != 0 && rest % kClasses != before) labels.push_back(rest % kClasses);
      }
      if (score <= best || !std::regex_match(data::to_utf8(spec.charset.decode(labels)), reference))
        continue;
      best = score;
      expected = labels;
    }
    matches += expected ? 1 : 0;
    ASSERT_EQ(ctc::best_match(frames, compile_pattern(data::from_utf8(pattern), spec, {})),
              expected)
        << pattern;
  }
  EXPECT_GT(matches, 100);
  EXPECT_LT(matches, 200);
}

}  // namespace
}  // namespace crnn::model
