#include "ctc/decode/single_edits.h"

#include <random>
#include <set>

#include <gtest/gtest.h>

#include "ctc/decode/probability.h"

namespace crnn::ctc {
namespace {

using Labels = std::vector<int>;

Labels edited(Labels labels, const SingleEdit& edit) {
  if (edit.removes) labels.erase(labels.begin() + edit.position);
  if (edit.added != 0) labels.insert(labels.begin() + edit.position, edit.added);
  return labels;
}

TEST(SingleEdits, HaveTheProbabilitiesOfTheirTexts) {
  constexpr int kClasses = 4;
  std::mt19937 generator(1);  // NOLINT(bugprone-random-generator-seed): tests are seeded.
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<float> values(kClasses * (generator() % 12));
    for (float& value : values) value = -1.4F - static_cast<float>(generator() % 1000) / 300;
    Labels labels(generator() % 7);
    for (int& label : labels) label = 1 + static_cast<int>(generator() % 3);
    const Frames frames{values, kClasses};
    const std::vector<SingleEdit> edits = single_edits(labels, Labels{1, 2, 3});
    const std::vector<double> found = probabilities_after(edits, frames, labels);
    for (std::size_t i = 0; i < edits.size(); ++i) {
      const double expected = probability(frames, edited(labels, edits[i]));
      ASSERT_NEAR(found[i], expected, 1e-12 * expected) << trial << ", edit " << i;
    }
  }
}

TEST(SingleEdits, ReachEachNeighbourOnce) {
  const Labels labels = {1, 1, 2};
  std::multiset<Labels> reached;
  for (const SingleEdit& edit : single_edits(labels, Labels{1, 2}))
    reached.insert(edited(labels, edit));
  const std::multiset<Labels> expected = {{1, 2},       {1, 1},       {2, 1, 2},    {1, 2, 2},
                                          {1, 1, 1},    {1, 1, 1, 2}, {2, 1, 1, 2}, {1, 2, 1, 2},
                                          {1, 1, 2, 2}, {1, 1, 2, 1}};
  EXPECT_EQ(reached, expected);
}

}  // namespace
}  // namespace crnn::ctc
