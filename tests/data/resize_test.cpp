#include "data/image/resize.h"

#include <gtest/gtest.h>
#include <opencv2/imgproc.hpp>

#include "data/image/opencv.h"
#include "data/system/random.h"

namespace crnn::data {
namespace {

TEST(Resize, GivesOpenCvsBytes) {
  Random random{1};
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random.below(most)); };
  for (int trial = 0; trial < 1500; ++trial) {
    const Size size{up_to(150), up_to(40)};
    // Whole ratios take another path.
    const Size from = trial % 3 == 0 ? Size{size.width * up_to(4), size.height * up_to(4)}
                                     : Size{up_to(400), up_to(120)};
    cv::Mat image(from.height, from.width, trial % 2 == 0 ? CV_8UC1 : CV_8UC3);
    cv::RNG(trial).fill(image, cv::RNG::UNIFORM, 0, 256);
    SCOPED_TRACE(testing::Message() << image.size() << " to " << size.width << 'x' << size.height);
    cv::Mat expected;
    cv::resize(image, expected, {size.width, size.height}, 0, 0, cv::INTER_LINEAR);
    ASSERT_EQ(cv::norm(as_mat(resize_bilinear(to_image(image), size)), expected, cv::NORM_L1), 0);
    cv::resize(image, expected, {size.width, size.height}, 0, 0, cv::INTER_AREA);
    ASSERT_EQ(cv::norm(as_mat(resize_area(to_image(image), size)), expected, cv::NORM_L1), 0);
  }
}

}  // namespace
}  // namespace crnn::data
