#include "app/review/line_queue.h"

#include <algorithm>

#include <gtest/gtest.h>

#include "app/review/coverage.h"
#include "data/system/random.h"

namespace crnn::app {
namespace {

TEST(LineQueue, GivesWhatWeighingEveryLineWould) {
  data::Random random{1};
  std::vector<model::Assessment> lines(300);
  for (model::Assessment& line : lines) {
    for (auto left = 1 + random.below(30); left > 0; --left) {
      line.text += static_cast<char32_t>(U'a' + random.below(1 + random.below(60)));
      line.confidence.push_back(static_cast<float>(random.uniform(0.3, 1)));
    }
  }
  Coverage coverage;
  std::vector<bool> taken(lines.size());
  const auto worth = [&](std::size_t i) {
    return taken[i] ? std::nullopt : std::optional(coverage.gain(lines[i]));
  };
  LineQueue queue(worth);
  for (std::size_t i = 0; i < lines.size(); ++i) queue.add(i);
  for (std::size_t turn = 0; turn < lines.size(); ++turn) {
    std::size_t best = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) best = worth(i) > worth(best) ? i : best;
    ASSERT_EQ(queue.best(), best);
    ASSERT_EQ(queue.best(), best);
    taken[best] = true;
    coverage.add(lines[best].text);
  }
  EXPECT_EQ(queue.best(), std::nullopt);
}

}  // namespace
}  // namespace crnn::app
