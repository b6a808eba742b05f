#include "model/read/word_scripts.h"

#include <cmath>
#include <map>
#include <numeric>

#include <gtest/gtest.h>

#include "data/system/random.h"

namespace crnn::model {
namespace {

using Frame = std::map<char32_t, double>;

const data::Charset& charset() {
  static const data::Charset kCharset(U" -0234BKOSacegmnopsuë\u0410ВГЗКОавгдежимнопрсёμΟοФΦʙ");
  return kCharset;
}

/// Each frame is followed by a blank one. What a frame leaves over is spread evenly.
std::vector<float> log_probabilities(const std::vector<Frame>& frames) {
  const int classes = charset().classes();
  std::vector<float> values;
  const auto add = [&](const Frame& frame, double blank) {
    std::vector<double> weights(classes, 1e-7);
    weights[0] += blank;
    for (const auto& [c, weight] : frame) weights[charset().class_of(c).value_or(0)] = weight;
    const double sum = std::reduce(weights.begin(), weights.end());
    for (const double weight : weights)
      values.push_back(static_cast<float>(std::log(weight / sum)));
  };
  for (const Frame& frame : frames) {
    add(frame, 0.01);
    add({}, 1);
  }
  return values;
}

/// `sure`, with each `_` standing for the next of `unsure`.
std::string unified(TextView sure, const std::vector<Frame>& unsure = {}) {
  std::vector<Frame> frames;
  auto next = unsure.begin();
  for (const char32_t c : sure) frames.push_back(c == U'_' ? *next++ : Frame{{c, 1}});
  std::vector<float> values = log_probabilities(frames);
  WordScripts(charset()).unify_scripts(values);
  Text text;
  for (const ctc::Emission& emission : ctc::greedy_search({values, charset().classes()})) {
    text += charset().characters()[emission.label - 1];
  }
  return data::to_utf8(text);
}

// In these tests a Cyrillic letter that looks Latin is written by its number.
Frame close_a() {
  return {{U'\u0430', 0.6}, {U'a', 0.4}};
}

Frame close_o() {
  return {{U'\u043E', 0.45}, {U'o', 0.55}};
}

TEST(WordScripts, TheRestOfTheWordDecides) {
  EXPECT_EQ(unified(U"S_msung", {close_a()}), "Samsung");
  EXPECT_EQ(unified(U"дом S\u0430msung дoм"), "дом Samsung дом");
  EXPECT_EQ(unified(U"ëжи"), "ёжи");
  EXPECT_EQ(unified(U"mug-дом"), "mug-дом");
}

TEST(WordScripts, ThenTheRestOfTheLine) {
  EXPECT_EQ(unified(U"дом _ дом", {close_o()}), "дом \u043E дом");
  EXPECT_EQ(unified(U"mug _ mug", {close_a()}), "mug a mug");
  EXPECT_EQ(unified(U"_", {close_a()}), "a");
  // What the network is sure of stays.
  EXPECT_EQ(unified(U"дом OK"), "дом OK");
}

TEST(WordScripts, ALongWordOfHomoglyphsIsNoSurerThanItsLetters) {
  const Frame a = {{U'\u0430', 0.75}, {U'a', 0.25}};
  EXPECT_EQ(unified(U"mug ____", {a, a, a, a}), "mug aaaa");
}

TEST(WordScripts, AShapeThatLatinLacksOutweighsManyThatItHas) {
  const Frame o = {{U'O', 0.99}, {U'\u041E', 0.01}};
  const Frame ef = {{U'Ф', 1}, {U'B', 0.001}};
  EXPECT_EQ(unified(U"____", {o, o, ef, o}), "\u041E\u041EФ\u041E");
}

TEST(WordScripts, ALetterWithNoHomoglyphChangesOnlyAfterANearMiss) {
  EXPECT_EQ(unified(U"Sam_ng", {{{U'и', 0.8}, {U'u', 0.2}}}), "Samung");
  EXPECT_EQ(unified(U"3 μm"), "3 μm");
}

TEST(WordScripts, ADigitDoesNotBecomeALetter) {
  EXPECT_EQ(unified(U"\u0417"), "3");
  EXPECT_EQ(unified(U"дом 2\u041E2\u0417"), "дом 2023");
  EXPECT_EQ(unified(U"mug \u0417 mug"), "mug 3 mug");
  EXPECT_EQ(unified(U"\u0417 дома"), "\u0417 дома");
  EXPECT_EQ(unified(U"дом 3д"), "дом 3д");
}

TEST(WordScripts, ANumberThatIsJoinedToLettersKeepsItsDigits) {
  EXPECT_EQ(unified(U"\u04170г"), "30г");
  EXPECT_EQ(unified(U"\u0417\u041E0г"), "300г");
  EXPECT_EQ(unified(U"Г2\u041E4Г"), "Г204Г");
  // A letter beside a number stays a letter, as in a make of car or in the unit ohm.
  EXPECT_EQ(unified(U"Г\u0410\u041724"), "Г\u0410\u041724");
  EXPECT_EQ(unified(U"20\u041Eм"), "20\u041Eм");
}

TEST(WordScripts, AThreeDoesNotMakeACodeCyrillic) {
  const Frame three = {{U'\u0417', 0.8}, {U'3', 0.2}};
  const Frame b = {{U'\u0412', 0.8}, {U'B', 0.2}};
  EXPECT_EQ(unified(U"mug ___", {b, three, b}), "mug B3B");
  EXPECT_EQ(unified(U"дом ___", {b, three, b}), "дом \u0412\u0417\u0412");
  EXPECT_EQ(unified(U"mp\u0417"), "mp3");
}

TEST(WordScripts, ASmallCapitalBBecomesCyrillicButNotTheReverse) {
  EXPECT_EQ(unified(U"mug д\u0299\u0430"), "mug дв\u0430");
  EXPECT_EQ(unified(U"mug_ug", {{{U'в', 1}, {U'\u0299', 0.001}}}), "mugвug");
}

TEST(WordScripts, ProbabilitiesStillAddUpAndBlockedClassesStayBlocked) {
  const int classes = charset().classes();
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    data::Random random{seed};
    std::vector<Frame> frames(1 + random.below(12));
    for (Frame& frame : frames) {
      for (int i = 0; i < 3; ++i) frame[random.pick(charset().characters())] = random.uniform(0, 1);
      frame[U'o'] = 0;
    }
    std::vector<float> values = log_probabilities(frames);
    WordScripts(charset()).unify_scripts(values);
    const ctc::Frames after{values, classes};
    for (int t = 0; t < after.size(); t += 2) {
      double sum = 0;
      for (const float value : after[t]) sum += std::exp(value);
      ASSERT_NEAR(sum, 1, 1e-5) << seed;
      ASSERT_EQ(after[t][charset().class_of(U'o').value_or(0)], ctc::kImpossible) << seed;
    }
  }
}

}  // namespace
}  // namespace crnn::model
