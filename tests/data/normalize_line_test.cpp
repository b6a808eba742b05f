#include "data/image/line/normalize_line.h"

#include <opencv2/imgproc.hpp>
#include <rapidcheck.h>

#include "data/image/opencv.h"
#include "tests/support/expect.h"

namespace crnn::data {
namespace {

/// Dark on white, with its baseline's left end at `origin`.
cv::Mat printed(const std::string& text, cv::Size size, cv::Point origin) {
  cv::Mat image(size, CV_8U, cv::Scalar(255));
  cv::putText(image, text, origin, cv::FONT_HERSHEY_COMPLEX, 1.5, 0, 3, cv::LINE_AA);
  return image;
}

cv::Mat normalized(const cv::Mat& image) {
  return as_mat(normalize_line(to_image(image), 32).pixels).clone();
}

cv::Rect ink_box(const cv::Mat& line) {
  return cv::boundingRect(line < 128);
}

TEST(NormalizeLine, TheCropMakesNoDifferenceToSizeOrPlace) {
  for (const std::string text : {"minimum query", "Hop", "2024"}) {
    const cv::Rect tight = ink_box(normalized(printed(text, {440, 54}, {2, 38})));
    const cv::Rect loose = ink_box(normalized(printed(text, {700, 110}, {90, 50})));
    EXPECT_NEAR(loose.width, tight.width, 0.08 * tight.width) << text;
    EXPECT_NEAR(loose.x, tight.x, 2) << text;
    EXPECT_NEAR(loose.y, tight.y, 1) << text;
    EXPECT_NEAR(loose.height, tight.height, 2) << text;
  }
}

TEST(NormalizeLine, PolarityAndLightMakeNoDifference) {
  const cv::Mat image = printed("minimum query", {440, 60}, {10, 40});
  const cv::Mat expected = normalized(image);
  EXPECT_EQ(cv::countNonZero(expected.col(0) != 255), 0);
  for (const cv::Mat changed : {255 - image, image * 0.3 + 20}) {
    const cv::Mat line = normalized(changed);
    EXPECT_NEAR(line.cols, expected.cols, 1);
    EXPECT_NEAR(cv::mean(line)[0], cv::mean(expected)[0], 1);
    const cv::Rect start(0, 0, 60, 32);  // Further on, a column more shifts the strokes.
    EXPECT_LT(cv::norm(line(start), expected(start), cv::NORM_L1) / start.area(), 3);
  }
}

TEST(NormalizeLine, AColonKeepsBothDots) {
  cv::Mat components;
  const cv::Mat line = normalized(printed(":", {30, 54}, {8, 38}));
  EXPECT_EQ(cv::connectedComponents(line < 128, components) - 1, 2);
}

TEST(NormalizeLine, ALoneCharacterKeepsItsSizeAndPlace) {
  const auto box_of = [](const char* text, int baseline = 42) {
    return ink_box(normalized(printed(text, {60, 56}, {10, baseline})));
  };
  // In this font an O is half as high again as an o.
  EXPECT_GT(box_of("O").height, 1.35 * box_of("o").height);
  EXPECT_GT(box_of(",").y, 20);
  EXPECT_LT(box_of(",", 14).br().y, 16);
}

TEST(NormalizeLine, AVeryHeavyStrokeIsInk) {
  cv::Mat image(48, 480, CV_8U, cv::Scalar(230));
  for (int x = 20; x < 440; x += 70) image(cv::Rect(x, 8, 28, 32)).setTo(20);
  cv::Mat components;
  const cv::Mat line = normalized(image);
  EXPECT_EQ(cv::connectedComponents(line < 128, components) - 1, 6);
  const cv::Rect box = ink_box(line);
  EXPECT_NEAR(1.0 * cv::countNonZero(line < 128) / box.area(), 6 * 28.0 / 378, 0.05);
  // The first version took it for paper, and the models that it trained still must.
  const Image first = normalize_line(to_image(image), 32, true, 1).pixels;
  EXPECT_LT(cv::countNonZero(as_mat(first) < 128), 0.2 * cv::countNonZero(line < 128));
}

TEST(NormalizeLine, AStrokeThroughTheLettersDoesNotPartThem) {
  const cv::Mat plain = printed("minimum query", {440, 60}, {10, 40});
  const cv::Rect expected = ink_box(normalized(plain));
  // The letters' bodies are rows 19 to 40, so the last stroke is an underline.
  for (const int row : {26, 30, 33, 46}) {
    cv::Mat struck = plain.clone();
    cv::line(struck, {12, row}, {380, row + 1}, 0, 3, cv::LINE_AA);
    const cv::Rect box = ink_box(normalized(struck));
    EXPECT_NEAR(box.y, expected.y, 1) << row;
    EXPECT_NEAR(box.height, expected.height, 2) << row;
  }
}

/// The height of the ink in the line's columns from `left` on, for `width`.
int ink_height(const cv::Mat& line, int left, int width) {
  return ink_box(line.colRange(left, left + width)).height;
}

TEST(NormalizeLine, ALongLeaderDoesNotEnlargeTheWords) {
  const cv::Mat plain = printed("name", {2400, 60}, {10, 40});
  const cv::Rect expected = ink_box(normalized(plain));
  for (const int dot : {3, 5, 7}) {
    cv::Mat image = plain.clone();
    for (int x = 170; x < 2380; x += 12) image(cv::Rect(x, 41 - dot, dot, dot)).setTo(0);
    EXPECT_NEAR(ink_height(normalized(image), 0, expected.br().x), expected.height, 2) << dot;
  }
}

TEST(NormalizeLine, ABoxDoesNotShrinkAShortValue) {
  const cv::Mat plain = printed("1.75", {400, 110}, {150, 70});
  cv::Mat boxed = plain.clone();
  cv::rectangle(boxed, {2, 2}, {397, 107}, 0, 3);
  const cv::Mat line = normalized(boxed);
  EXPECT_NEAR(ink_height(line, line.cols / 4, line.cols / 2), ink_box(normalized(plain)).height, 2);
}

TEST(NormalizeLine, AFrameInTheTextsToneDoesNotSwapInkAndPaper) {
  for (const int frame : {3, 8, 14}) {
    cv::Mat image;
    cv::copyMakeBorder(printed("minimum query", {420, 60}, {10, 40}), image, frame, frame, frame,
                       frame, cv::BORDER_CONSTANT, 0);
    for (const cv::Mat& given : {image, cv::Mat(255 - image)}) {
      // Above the small letters there is paper.
      EXPECT_GT(cv::mean(normalized(given)(cv::Rect(30, 5, 100, 3)))[0], 200) << frame;
    }
  }
}

TEST(NormalizeLine, HeavyCapitalsCroppedToTheirInkAreDark) {
  cv::Mat image(80, 400, CV_8U, cv::Scalar(255));
  cv::putText(image, "MEMBER", {10, 60}, cv::FONT_HERSHEY_SIMPLEX, 1.5, 0, 9);
  image = image(ink_box(image)).clone();
  const double inked = 1 - cv::mean(image)[0] / 255;
  ASSERT_GT(inked, 0.6);
  const cv::Mat line = normalized(image);
  EXPECT_NEAR(1 - cv::mean(line(ink_box(line)))[0] / 255, inked, 0.12);
}

TEST(NormalizeLine, NarrowLettersAreWidenedByUpToHalf) {
  const auto width_at = [](double scale) {
    cv::Mat image;
    cv::resize(printed("minimum query", {440, 60}, {10, 40}), image, {}, scale, 1, cv::INTER_AREA);
    return ink_box(normalized(image)).width;
  };
  const double usual = width_at(1.5) / 1.5;
  EXPECT_NEAR(width_at(2), 2 * usual, 0.05 * usual);
  EXPECT_NEAR(width_at(0.7), width_at(0.85), 0.05 * usual);
  EXPECT_NEAR(width_at(0.4), 1.5 * 0.4 * usual, 0.05 * usual);
}

TEST(NormalizeLine, InkKeepsItsColourOnWhitePaper) {
  cv::Mat image(60, 200, CV_8UC3, cv::Scalar(200, 180, 90));
  image.setTo(cv::Scalar(200, 0, 0), printed("red", {200, 60}, {10, 45}) < 128);
  const cv::Mat line = normalized(image);
  std::vector<cv::Mat> channels;
  cv::split(line, channels);
  EXPECT_EQ(line.at<cv::Vec3b>(0, line.cols / 2), cv::Vec3b::all(255));
  EXPECT_EQ(cv::countNonZero(channels[0] < 250), 0);
  EXPECT_GT(cv::countNonZero(channels[1] < 50), 50);
}

TEST(NormalizeLine, AnyImageGivesALineWithinTheLimits) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed, bool color, bool blank) {
    const auto size = [](int most) { return *rc::gen::inRange(1, most); };
    cv::Mat image(size(100), size(300), color ? CV_8UC3 : CV_8U, cv::Scalar::all(seed % 256));
    if (!blank) cv::RNG(seed).fill(image, cv::RNG::UNIFORM, 0, 256);
    const ScaledImage line = normalize_line(to_image(image), 32);
    RC_ASSERT(line.pixels.height == 32 && line.pixels.channels == image.channels());
    RC_ASSERT(line.pixels.width > 16 && line.pixels.width <= kMaxWidth);
    RC_ASSERT(line.left < line.right);
    if (blank) RC_ASSERT(cv::countNonZero(as_mat(line.pixels).reshape(1) != 255) == 0);
  }));
}

}  // namespace
}  // namespace crnn::data
