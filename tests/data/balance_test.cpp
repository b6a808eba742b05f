#include <filesystem>
#include <map>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "data/dataset/open_sources.h"
#include "data/image/codecs/encode.h"
#include "data/system/file.h"

namespace crnn::data {
namespace {

namespace fs = std::filesystem;

/// How many of 900 lines have each label, from folders of 4 `a` and 64 `b`.
std::map<Text, int> drawn_with(double balance) {
  const fs::path folder = fs::path(testing::TempDir()) / "crnn-balance-test";
  fs::remove_all(folder);
  for (const auto& [label, count] : {std::pair("a", 4), std::pair("b", 64)}) {
    fs::create_directories(folder / label);
    for (int i = 0; i < count; ++i) {
      const fs::path stem = folder / label / fmt::format("{}", i);
      write_file_atomically(stem.string() + ".png", encode_png(Image({40 + count + i, 32}, 1, 9)));
      write_file_atomically(stem.string() + ".gt.txt", label);
    }
  }
  DatasetOptions options;
  options.train.emplace_back().path = folder;
  options.train.back().balance = balance;
  Dataset data = load_dataset(options, {{}, {}, [](int frames) { return frames; }}, 1, 1, {});
  const Sampler sampler(open_training_sources(data, {}), 1, 1);
  std::map<Text, int> counts;
  for (const Draw& draw : sampler.first_draws(900))
    ++counts[draw.source->line(draw.index, {}).label];
  fs::remove_all(folder);
  return counts;
}

TEST(Balance, AFolderIsDrawnByAPowerOfItsSize) {
  EXPECT_NEAR(drawn_with(0)[U"a"], 900.0 * 4 / 68, 3);
  EXPECT_NEAR(drawn_with(0.5)[U"a"], 900.0 * 2 / 10, 1);
  EXPECT_NEAR(drawn_with(1)[U"a"], 450, 1);
}

}  // namespace
}  // namespace crnn::data
