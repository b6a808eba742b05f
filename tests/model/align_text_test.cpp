#include "model/read/align_text.h"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "data/system/random.h"

namespace crnn::model {
namespace {

data::Charset charset() {
  return data::Charset(U" abc");
}

/// Each character of `seen` gets one sure frame, after two blank ones.
std::vector<float> frames_of(TextView seen) {
  std::vector<float> values;
  for (const char32_t c : seen) {
    for (const int sure : {0, 0, charset().class_of(c).value_or(0)}) {
      for (int k = 0; k < charset().classes(); ++k)
        values.push_back(std::log(k == sure ? 1.0F : 1e-6F));
    }
  }
  return values;
}

Text random_text(data::Random& random, TextView alphabet, std::size_t length) {
  Text text;
  while (text.size() < length) text += random.pick(alphabet);
  return text;
}

TEST(AlignText, AMisreadLetterStandsWhereTheModelSawAnother) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    data::Random random{seed};
    const Text seen = random_text(random, U" abc", 1 + random.below(30));
    Text typed = seen;
    for (char32_t& c : typed)
      c = c != U' ' && random.chance(0.4) ? random.pick(TextView(U"abÁж")) : c;
    const std::vector<float> values = frames_of(seen);
    const auto emissions = align_text({values, charset().classes()}, typed, charset());
    ASSERT_EQ(emissions.size(), typed.size());
    for (int i = 0; i < std::ssize(typed); ++i)
      EXPECT_EQ(emissions[i].first_frame, 3 * i + 2) << seed;
  }
}

TEST(AlignText, AnyTextIsPlacedInOrderWithinTheFrames) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    data::Random random{seed};
    const std::vector<float> values = frames_of(random_text(random, U" abc", 1 + random.below(20)));
    const ctc::Frames frames{values, charset().classes()};
    const Text typed = random_text(random, U" aaж", 1 + random.below(700));
    const auto emissions = align_text(frames, typed, charset());
    ASSERT_EQ(emissions.size(), typed.size());
    EXPECT_TRUE(std::ranges::is_sorted(emissions, {}, &ctc::Emission::first_frame)) << seed;
    EXPECT_LT(emissions.back().last_frame, frames.size());
  }
}

}  // namespace
}  // namespace crnn::model
