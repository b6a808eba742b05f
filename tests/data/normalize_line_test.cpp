#include "data/image/normalize_line.h"

#include <opencv2/imgproc.hpp>
#include <rapidcheck.h>

#include "tests/support/expect.h"

namespace crnn::data {
namespace {

/// Dark on white, with its baseline's left end at `origin`.
cv::Mat printed(const std::string& text, cv::Size size, cv::Point origin) {
  cv::Mat image(size, CV_8U, cv::Scalar(255));
  cv::putText(image, text, origin, cv::FONT_HERSHEY_COMPLEX, 1.5, 0, 3, cv::LINE_AA);
  return image;
}

cv::Rect ink_box(const cv::Mat& line) {
  return cv::boundingRect(line < 128);
}

TEST(NormalizeLine, TheCropMakesNoDifferenceToSizeOrPlace) {
  for (const std::string text : {"minimum query", "Hop", "2024"}) {
    const cv::Rect tight = ink_box(normalize_line(printed(text, {440, 54}, {2, 38}), 32).pixels);
    const cv::Rect loose = ink_box(normalize_line(printed(text, {700, 110}, {90, 50}), 32).pixels);
    EXPECT_NEAR(loose.width, tight.width, 0.08 * tight.width) << text;
    EXPECT_NEAR(loose.x, tight.x, 2) << text;
    EXPECT_NEAR(loose.y, tight.y, 1) << text;
    EXPECT_NEAR(loose.height, tight.height, 2) << text;
  }
}

TEST(NormalizeLine, PolarityAndLightMakeNoDifference) {
  const cv::Mat image = printed("minimum query", {440, 60}, {10, 40});
  const cv::Mat expected = normalize_line(image, 32).pixels;
  EXPECT_EQ(cv::countNonZero(expected.col(0) != 255), 0);
  for (const cv::Mat changed : {255 - image, image * 0.3 + 20}) {
    const cv::Mat line = normalize_line(changed, 32).pixels;
    EXPECT_NEAR(line.cols, expected.cols, 1);
    EXPECT_NEAR(cv::mean(line)[0], cv::mean(expected)[0], 1);
    const cv::Rect start(0, 0, 60, 32);  // Further on, a column more shifts the strokes.
    EXPECT_LT(cv::norm(line(start), expected(start), cv::NORM_L1) / start.area(), 3);
  }
}

TEST(NormalizeLine, AColonKeepsBothDots) {
  cv::Mat components;
  const cv::Mat line = normalize_line(printed(":", {30, 54}, {8, 38}), 32).pixels;
  EXPECT_EQ(cv::connectedComponents(line < 128, components) - 1, 2);
}

TEST(NormalizeLine, InkKeepsItsColourOnWhitePaper) {
  cv::Mat image(60, 200, CV_8UC3, cv::Scalar(200, 180, 90));
  image.setTo(cv::Scalar(200, 0, 0), printed("red", {200, 60}, {10, 45}) < 128);
  const cv::Mat line = normalize_line(image, 32).pixels;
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
    const ScaledImage line = normalize_line(image, 32);
    RC_ASSERT(line.pixels.rows == 32 && line.pixels.type() == image.type());
    RC_ASSERT(line.pixels.cols > 16 && line.pixels.cols <= kMaxWidth);
    RC_ASSERT(line.left < line.right);
    if (blank) RC_ASSERT(cv::countNonZero(line.pixels.reshape(1) != 255) == 0);
  }));
}

}  // namespace
}  // namespace crnn::data
