#include "data/augment/lettering.h"

namespace crnn::data {

cv::Mat outlined(const cv::Mat& ink, const Wear& wear) {
  const int reach = cvCeil(wear.pixels(0.01, 0.04));
  cv::Mat letters;
  cv::copyMakeBorder(ink, letters, reach, reach, reach, reach, cv::BORDER_CONSTANT, 0);
  cv::Mat swollen;
  cv::dilate(letters, swollen,
             cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * reach + 1, 2 * reach + 1}));
  return swollen - letters;
}

cv::Mat with_drop_shadow(const cv::Mat& ink, const Wear& wear) {
  const int right = cvCeil(wear.pixels(0.02, 0.09));
  const int down = cvCeil(wear.pixels(0.02, 0.09));
  cv::Mat letters;
  cv::copyMakeBorder(ink, letters, 0, down, 0, right, cv::BORDER_CONSTANT, 0);
  cv::Mat shadow;
  cv::copyMakeBorder(ink, shadow, down, 0, right, 0, cv::BORDER_CONSTANT, 0);
  cv::GaussianBlur(shadow, shadow, {}, wear.pixels(0.005, 0.04));
  shadow *= wear.random.uniform(0.25, 0.65);
  return cv::max(letters, shadow);
}

}  // namespace crnn::data
