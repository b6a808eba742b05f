#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "data/augment/augment.h"
#include "data/dataset/image_cache.h"
#include "data/image/codecs/decode.h"
#include "data/image/opencv.h"
#include "tests/support/expect.h"

namespace crnn::data {
namespace {

std::string encoded(const char* extension, const cv::Mat& image) {
  std::vector<uchar> bytes;
  cv::imencode(extension, image, bytes);
  return {bytes.begin(), bytes.end()};
}

cv::Mat noise(int height, int width) {
  cv::Mat image(height, width, CV_8U);
  cv::RNG(1).fill(image, cv::RNG::UNIFORM, 0, 256);
  return image;
}

TEST(Decode, TransparencyLiesOnWhite) {
  cv::Mat image(1, 3, CV_8UC4, cv::Scalar(0, 0, 0, 0));
  image.at<cv::Vec4b>(0, 1)[3] = 255;
  image.at<cv::Vec4b>(0, 2)[3] = 55;
  EXPECT_EQ(decode_image(encoded(".png", image), 1, "x").samples,
            (std::vector<uchar>{255, 0, 200}));
}

TEST(Decode, ColourIsRgb) {
  const cv::Mat blue(1, 1, CV_8UC3, cv::Scalar(255, 0, 0));
  EXPECT_EQ(decode_image(encoded(".png", blue), 3, "x").samples, (std::vector<uchar>{0, 0, 255}));
}

TEST(Decode, GivesOpenCvsPixels) {
  const cv::Mat colours = noise(40, 3 * 67).reshape(3);
  for (const char* extension : {".png", ".jpg", ".tif", ".bmp", ".webp", ".jp2", ".pnm"}) {
    for (const cv::Mat& image : {noise(40, 67), colours}) {
      const std::string file = encoded(extension, image);
      const std::vector<uchar> bytes(file.begin(), file.end());
      cv::Mat rgb;
      cv::Mat grey;
      cv::cvtColor(cv::imdecode(bytes, cv::IMREAD_COLOR), rgb, cv::COLOR_BGR2RGB);
      cv::cvtColor(rgb, grey, cv::COLOR_RGB2GRAY);
      if (extension == std::string(".jpg")) grey = cv::imdecode(bytes, cv::IMREAD_GRAYSCALE);
      EXPECT_TRUE(decode_image(file, 3, "x") == to_image(rgb)) << extension;
      EXPECT_TRUE(decode_image(file, 1, "x") == to_image(grey)) << extension;
    }
  }
}

TEST(Decode, DamagedFilesAreNamed) {
  const auto decode = [](const std::string& bytes) { return [=] { decode_image(bytes, 1, "x"); }; };
  EXPECT_TRUE(refuses(decode(""), "x: the file is empty"));
  EXPECT_TRUE(refuses(decode("some text"), "x: not an image"));
  for (const char* extension : {".jpg", ".png"}) {
    const std::string whole = encoded(extension, noise(40, 200));
    EXPECT_EQ(decode_image(whole, 1, "x").size(), (Size{200, 40}));
    EXPECT_TRUE(refuses(decode(whole.substr(0, whole.size() / 2)), "cut short"));
  }
  std::string huge = encoded(".png", noise(1, 1));
  huge.replace(16, 8, {0, 0, 0x7F, 0, 0, 0, 0x7F, 0});
  EXPECT_TRUE(refuses(decode(huge), "over the limit of 100000000"));
}

TEST(Scale, EachPaddingGivesItsWidths) {
  const auto widths = [](cv::Size size, const Preprocessing& preprocessing) {
    const ScaledImage scaled =
        scale_image(to_image(noise(size.height, size.width)), preprocessing, "x");
    EXPECT_EQ(scaled.pixels.height, preprocessing.height);
    return std::pair(scaled.pixels.width, scaled.width);
  };
  EXPECT_EQ(widths({201, 64}, {}), std::pair(101, 109));
  EXPECT_EQ(widths({1, 1}, {}), std::pair(32, 40));
  EXPECT_EQ(widths({5, 128}, {}), std::pair(1, 9));
  EXPECT_EQ(widths({20000, 64}, {}), std::pair(10000, 10008));
  EXPECT_EQ(widths({201, 64}, reader_preprocessing(32, 1)), std::pair(100, 128));
  EXPECT_EQ(widths({201, 64}, {32, 1, ResizeFilter::bicubic, 300, Padding::max_width}),
            std::pair(101, 300));
  EXPECT_EQ(widths({900, 64}, {32, 1, ResizeFilter::bicubic, 300, Padding::max_width}),
            std::pair(300, 300));
  EXPECT_EQ(widths({201, 64}, {32, 1, ResizeFilter::bicubic, 300, Padding::stretch}),
            std::pair(300, 300));
  EXPECT_TRUE(refuses([] { scale_image(Image({9000, 1}), {}, "x"); }, "over 100000 pixels long"));
}

TEST(Augment, FollowsItsSeedAndLeavesItsInputAlone) {
  const Image line = to_image(noise(32, 100));
  const auto augmented = [&](std::uint64_t seed, double strength) {
    Random random{seed};
    return augment(line, 100, strength, random);
  };
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_TRUE(augmented(seed, 1) == augmented(seed, 1));
    EXPECT_FALSE(augmented(seed, 1) == augmented(seed + 1, 1));
    EXPECT_TRUE(augmented(seed, 0) == to_image(noise(32, 100)));
  }
}

TEST(ImageCache, KeepsWhatFits) {
  ImageCache cache(25'000);
  for (std::uint64_t key = 0; key < 3; ++key) cache.offer(key, {Image({100, 100}), 100});
  EXPECT_TRUE(cache.find(0));
  EXPECT_TRUE(cache.find(1));
  EXPECT_FALSE(cache.find(2));
}

}  // namespace
}  // namespace crnn::data
