#include <algorithm>

#include <gtest/gtest.h>
#include <opencv2/imgproc.hpp>

#include "data/augment/printers.h"
#include "data/synth/render.h"
#include "data/synth/synth_source.h"

namespace crnn::data {
namespace {

constexpr TextView kProse =
    U"The Harbour Office opens at 7.30 on working days, and closes when the last ferry (No. 12) "
    U"has been tied up: $4,568.90 or 5% / day. Jolly quick zebras VEX a NYMPH @ www-site";

SynthSource source_of(SynthSettings settings, const Preprocessing& preprocessing = {}) {
  settings.fonts = {"DejaVu Sans", "DejaVu Serif", "IBM Plex Sans"};
  return {std::move(settings), Corpus("words", {Text(kProse)}), {}, preprocessing, 1};
}

TEST(Corpus, ATextWithoutSpacesIsCutWhereALineMayBreak) {
  const Corpus chinese("words", {U"今天下雨，我们在家。", U"明天再说"});
  EXPECT_FALSE(chinese.has_spaces());
  EXPECT_EQ(chinese.words(), (std::vector<Text>{U"今", U"天", U"下", U"雨，", U"我", U"们", U"在",
                                                U"家。", U"明", U"天", U"再", U"说"}));
  const Corpus thai("words", {U"เด็กไปโรงเรียน แมวนอน"});
  EXPECT_EQ(thai.words(), (std::vector<Text>{U"เด็ก", U"ไป", U"โรงเรียน", U"แมว", U"นอน"}));
  for (std::size_t i = 0; i < thai.words().size(); ++i) EXPECT_EQ(thai.is_joined(i), i != 3);
}

TEST(Render, OnlyAShortEndingOfANumberIsRaised) {
  const TypesetLine line{U"the 21st, 3rows", {}, false, {.raised_endings = true}};
  Text raised;
  for (std::size_t i = 0; i < line.text.size(); ++i) {
    if (setting_of(line, i).rise > 0) raised += line.text[i];
  }
  EXPECT_EQ(raised, U"st");
}

TEST(Render, ADotIsRaisedOnlyAfterAGreekLetter) {
  const TypesetLine line{U"λέγει· col·la · ·", {}};
  for (std::size_t i = 0; i < line.text.size(); ++i)
    EXPECT_EQ(setting_of(line, i).rise > 0, i == 5);
}

TEST(Render, AGapWidensOneSpaceAndHoldsItsRule) {
  const Text text = U"H H H";
  const FontSet fonts({"DejaVu Sans"}, text);
  Random random{1};
  TypesetLine line{text, fonts.choose(text, random)};
  const int plain = render_ink(line, 40).value_or(cv::Mat()).cols;
  const auto rule_of = [&](Gap::Rule rule) {
    line.style.gaps[1] = {3, rule};
    const cv::Mat ink = render_ink(line, 40).value_or(cv::Mat());
    EXPECT_NEAR(ink.cols, plain + 120, 1);
    return cv::boundingRect(cv::Mat(ink.colRange(50, 140) > 128)).size();
  };
  EXPECT_TRUE(rule_of(Gap::Rule::none).empty());
  EXPECT_EQ(rule_of(Gap::Rule::divider), cv::Size(2, 56));
  EXPECT_EQ(rule_of(Gap::Rule::blank), cv::Size(90, 2));
}

TEST(Render, EachCharacterIsInTheMiddleOfItsBox) {
  const Text text = U"WI HO";
  const FontSet fonts({"DejaVu Sans"}, text);
  Random random{1};
  const TypesetLine line{text, fonts.choose(text, random), false, {.comb = Comb{1.5, 1.4, 100}}};
  const cv::Mat ink = render_ink(line, 40).value_or(cv::Mat());
  ASSERT_EQ(ink.cols, 5 * 60 + 1);
  for (int box = 0; box < 5; ++box) {
    EXPECT_EQ(ink.at<uchar>(ink.rows / 2, 60 * box), 100);
    const cv::Rect letter = cv::boundingRect(cv::Mat(ink.colRange(60 * box, 60 * box + 60) > 128));
    // A slanted style leans out of the middle.
    EXPECT_NEAR(letter.x + letter.width / 2.0, text[box] == U' ' ? 0 : 30, 4) << box;
  }
}

TEST(Dither, KeepsTheInkSolidAndDotsThePaper) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random{seed};
    cv::Mat line = cv::Mat::zeros(60, 200, CV_8U);
    line.colRange(0, 100).setTo(255);
    dither(line, {40, 1, random});
    EXPECT_EQ(cv::countNonZero(line.colRange(0, 96)), 60 * 96);
    EXPECT_NEAR(cv::countNonZero(line.colRange(104, 200)) / (60.0 * 96), 0.15, 0.11);
  }
}

TEST(SynthSource, AnyLineHasOnlyTheTextsCharactersAndShowsInk) {
  for (const double damage : {0.0, 1.0, 4.0}) {
    SynthSettings settings;
    settings.everyday = 0.7;
    settings.handwritten = 0.2;
    settings.damage = damage;
    settings.lines = 400;
    const SynthSource source = source_of(settings);
    for (std::uint64_t i = 0; i < 400; ++i) {
      const auto [image, label] = source.render(i);
      ASSERT_EQ(label.find_first_not_of(kProse), Text::npos) << to_utf8(label);
      ASSERT_EQ(trim(label), label);
      const auto words = std::ssize(split_words(label));
      ASSERT_TRUE(words >= 1 && words <= settings.max_words) << to_utf8(label);
      double darkest = 0;
      double lightest = 0;
      cv::minMaxLoc(image.reshape(1), &darkest, &lightest);
      ASSERT_GT(lightest - darkest, 15) << damage << " " << i;
    }
  }
}

TEST(SynthSource, OnlyAnEndlessSourceHasBarePaper) {
  SynthSettings settings;
  settings.everyday = 1;
  const SynthSource source = source_of(settings);
  int bare = 0;
  for (std::uint64_t i = 0; i < 500; ++i) bare += source.render(i).label.empty() ? 1 : 0;
  EXPECT_NEAR(bare, 15, 10);
}

TEST(SynthSource, KnowsHowWideANormalizedLineWillBe) {
  const Preprocessing preprocessing{.normalize = true};
  SynthSettings settings;
  settings.min_words = 3;
  const SynthSource source = source_of(settings, preprocessing);
  std::vector<double> ratios;
  ratios.reserve(200);
  for (std::uint64_t i = 0; i < 200; ++i) {
    ratios.push_back(1.0 * source.line(i, preprocessing).image.width / source.expected_width(i));
  }
  std::ranges::sort(ratios);
  EXPECT_GT(ratios[20], 0.85);
  EXPECT_LT(ratios[180], 1.15);
}

}  // namespace
}  // namespace crnn::data
