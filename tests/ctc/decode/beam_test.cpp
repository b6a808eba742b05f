#include "ctc/decode/beam.h"

#include <cmath>
#include <map>

#include <gtest/gtest.h>

#include "ctc/decode/align.h"
#include "ctc/decode/ngram.h"
#include "ctc/decode/word_list.h"
#include "data/system/random.h"

namespace crnn::ctc {
namespace {

using Labels = std::vector<int>;
constexpr BeamOptions kExhaustive{10'000, 1e9};

/// Random frames, and what every path through them adds up to.
struct Puzzle {
  struct Spelling {
    double probability = 0;
    double best_path = 0;
    Labels first_frames;  ///< Of each label, on the best path.
  };

  int classes;
  std::vector<float> values;
  std::map<Labels, Spelling> spellings;

  Puzzle(std::uint64_t seed, int class_count) : classes(class_count) {
    data::Random random{seed};
    const int length = 1 + static_cast<int>(random.below(5));
    for (int t = 0; t < length; ++t) {
      std::vector<double> weights(classes);
      double sum = 0;
      for (double& weight : weights) sum += weight = std::exp(random.within(3));
      for (const double weight : weights) values.push_back(std::log(weight / sum));
    }
    for (int path = 0; path < std::pow(classes, length); ++path) {
      Labels labels;
      Labels first_frames;
      double probability = 1;
      for (int t = 0, rest = path, before = 0; t < length;
           ++t, before = rest % classes, rest /= classes) {
        probability *= std::exp(double{frames()[t][rest % classes]});
        if (rest % classes == 0 || rest % classes == before) continue;
        labels.push_back(rest % classes);
        first_frames.push_back(t);
      }
      Spelling& spelling = spellings[labels];
      spelling.probability += probability;
      if (probability > spelling.best_path)
        spelling = {spelling.probability, probability, first_frames};
    }
  }

  Frames frames() const { return {values, classes}; }
};

TEST(Beam, FindsEveryTextWithTheProbabilityOfAllItsPaths) {
  for (int seed = 0; seed < 40; ++seed) {
    const Puzzle puzzle(seed, 2 + seed % 3);
    const auto found = beam_search(puzzle.frames(), kExhaustive);
    ASSERT_EQ(found.size(), puzzle.spellings.size());
    EXPECT_TRUE(std::ranges::is_sorted(found, std::greater(), &Hypothesis::score));
    for (const Hypothesis& text : found) {
      EXPECT_NEAR(text.score, std::log(puzzle.spellings.at(text.labels).probability), 1e-9);
    }
  }
}

TEST(Beam, AddsThePriorOfEachLabelAndOfTheEnd) {
  const Prior prior{[](auto labels) { return 0.7 * labels.back() - labels.front(); },
                    [](auto labels) { return -0.3 * labels.size() * labels.size(); }};
  for (int seed = 0; seed < 20; ++seed) {
    const Puzzle puzzle(seed, 3);
    for (const Hypothesis& text : beam_search(puzzle.frames(), kExhaustive, prior)) {
      double expected =
          std::log(puzzle.spellings.at(text.labels).probability) + prior.finish(text.labels);
      for (const int label : text.labels) expected += 0.7 * label - text.labels.front();
      EXPECT_NEAR(text.score, expected, 1e-9);
    }
  }
}

TEST(Beam, KeepsToAWordListHoweverNarrowItIs) {
  const WordList words({{1, 2, 1}, {2}}, {false, true, true, false});
  const Prior prior{[&](auto labels) { return words.can_extend(labels) ? 0 : kImpossible; },
                    [&](auto labels) { return words.can_finish(labels) ? 0 : kImpossible; }};
  const auto is_listed = [](Labels labels) {
    Labels word;
    labels.push_back(3);
    for (const int label : labels) {
      if (label != 3) {
        word.push_back(label);
      } else if (word.empty() || word == Labels{1, 2, 1} || word == Labels{2}) {
        word.clear();
      } else {
        return false;
      }
    }
    return true;
  };
  for (int seed = 0; seed < 40; ++seed) {
    const Puzzle puzzle(seed, 4);
    const auto found = beam_search(puzzle.frames(), kExhaustive, prior);
    EXPECT_TRUE(std::ranges::all_of(found, is_listed, &Hypothesis::labels));
    EXPECT_EQ(found.size(), std::ranges::count_if(puzzle.spellings, [&](auto& entry) {
                return is_listed(entry.first);
              }));
    const Hypothesis narrow = beam_search(puzzle.frames(), {1, 1e9}, prior).front();
    EXPECT_TRUE(is_listed(narrow.labels) && std::isfinite(narrow.score));
  }
}

TEST(Align, TakesTheLikeliestPathOfEachText) {
  for (int seed = 0; seed < 40; ++seed) {
    const Puzzle puzzle(seed, 3);
    for (const auto& [labels, spelling] : puzzle.spellings) {
      Labels first_frames;
      for (const Emission& emission : align(puzzle.frames(), labels))
        first_frames.push_back(emission.first_frame);
      EXPECT_EQ(first_frames, spelling.first_frames);
    }
  }
}

TEST(Beam, ALongLineIsFoundAndAlignedWithAShortMemory) {
  constexpr int kClasses = 6;
  data::Random random{1};
  std::vector<float> values;
  Labels labels;
  Labels first_frames;
  const auto add_frame = [&](int best) {
    for (int c = 0; c < kClasses; ++c) values.push_back(std::log(c == best ? 0.995F : 0.001F));
  };
  while (labels.size() < 3000) {
    // The second half is far denser, so the path strays from the diagonal.
    for (int gap = labels.size() < 1500 ? 4 : 1; gap > 0; --gap) add_frame(0);
    first_frames.push_back(static_cast<int>(values.size()) / kClasses);
    labels.push_back(1 + static_cast<int>(random.below(kClasses - 1)));
    add_frame(labels.back());
  }
  std::size_t longest = 0;
  const auto watch = [&](std::span<const int> context) {
    longest = std::max(longest, context.size());
    return 0.0;
  };
  const Frames frames{values, kClasses};
  EXPECT_EQ(beam_search(frames, {.width = 4}, {watch, watch, 5}).front().labels, labels);
  EXPECT_EQ(longest, 6);
  Labels found;
  for (const Emission& emission : align(frames, labels)) found.push_back(emission.first_frame);
  EXPECT_EQ(found, first_frames);
}

TEST(Ngram, ProbabilitiesAddUpToOneInEveryContext) {
  const std::vector<std::u32string> lines = {U"abab", U"abc", U"a", U"cab ab"};
  const std::u32string outcomes = std::u32string(U"abc z") + NgramModel::kLineEnd;
  for (const std::size_t order : {1, 2, 4, 9}) {
    const NgramModel model = estimate_ngrams(lines, order);
    for (const char32_t* context : {U"", U"a", U"ab", U"cab a", U"zz", U"bb"}) {
      double sum = 0;
      for (const char32_t c : outcomes) {
        sum +=
            std::exp(model.log_probability(NgramModel::kLineStart + std::u32string(context) + c));
      }
      EXPECT_NEAR(sum, 1, 1e-5) << order;
    }
  }
}

TEST(Ngram, MatchesKneserNeyByHand) {
  // Three bigrams occur twice and one once, so their discount is 2 / 10.
  const NgramModel model = estimate_ngrams(std::vector<std::u32string>{U"ab", U"abb"}, 2);
  // b follows two characters, a and the end one each. Discount 3 / 7, over four outcomes.
  const double b = (2 - 3.0 / 7 + 3 * 3.0 / 7 / 4) / 4;
  EXPECT_NEAR(std::exp(model.log_probability(U"zb")), b, 1e-6);
  EXPECT_NEAR(std::exp(model.log_probability(U"ab")), (2 - 0.2 + 0.2 * b) / 2, 1e-6);
}

}  // namespace
}  // namespace crnn::ctc
