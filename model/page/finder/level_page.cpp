#include "model/page/finder/level_page.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <opencv2/imgproc.hpp>

#include "data/image/color.h"
#include "data/image/opencv.h"

namespace crnn::model {
namespace {

int median_of(const cv::Mat& grey) {
  std::vector<uchar> values(grey.begin<uchar>(), grey.end<uchar>());
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

/// Evens out the lighting by dividing each pixel by the local brightness of the paper. Dark areas
/// around the page become white too.
cv::Mat flattened(cv::Mat grey) {
  constexpr double kThumbnailSide = 300;
  const double shrink = std::min(1.0, kThumbnailSide / std::max(grey.cols, grey.rows));
  cv::Mat paper;
  cv::resize(grey, paper, {cvCeil(grey.cols * shrink), cvCeil(grey.rows * shrink)}, 0, 0,
             cv::INTER_AREA);
  // Ink covers fewer pixels than paper, so it pulls the mean away from the median. A dark page
  // whose mean is above its median has light text, and is inverted.
  if (const int median = median_of(paper); median < 100 && cv::mean(paper)[0] > median) {
    grey = cv::Mat(255 - grey);
    paper = 255 - paper;
  }
  const int usual = median_of(paper);
  cv::morphologyEx(paper, paper, cv::MORPH_CLOSE, cv::Mat::ones(9, 9, CV_8U));
  cv::resize(paper, paper, grey.size(), 0, 0, cv::INTER_LINEAR);
  cv::Mat flat;
  cv::divide(grey, paper, flat, 255);
  return flat.setTo(255, paper < usual / 2.0);
}

/// The median height of the blobs. Each is weighted by its size, because specks outnumber letters.
double letter_size(std::vector<cv::Rect> blobs, int page_height) {
  std::erase_if(blobs, [&](const cv::Rect& blob) {
    return blob.height < 5 || blob.height > std::max(100, page_height / 12) ||
           blob.width > 12 * blob.height || blob.height > 8 * blob.width;
  });
  std::ranges::sort(blobs, {}, &cv::Rect::height);
  double left = 0;
  for (const cv::Rect& blob : blobs) left += (blob.width + blob.height) / 2.0;
  for (const cv::Rect& blob : blobs) {
    left -= blob.width + blob.height;
    if (left <= 0) return blob.height;
  }
  return 0;
}

/// The skew in degrees: the angle that gives the sharpest projection profile of the letters'
/// centres.
double skew_of(const std::vector<cv::Rect>& blobs, double size, cv::Size page) {
  constexpr int kMostTenths = 150;
  const double bins_per_pixel = 2 / size;
  double best = 0;
  double sharpest = 0;
  for (int tenths = -kMostTenths; tenths <= kMostTenths; ++tenths) {
    const double slope = std::tan(tenths * CV_PI / 1800);
    std::vector<double> rows(cvCeil((page.height + 2 * page.width) * bins_per_pixel) + 2);
    for (const cv::Rect& blob : blobs) {
      if (blob.height < size / 2 || blob.height > 2 * size) continue;
      const double y = blob.y + blob.height / 2.0 - slope * (blob.x + blob.width / 2.0);
      const double place = (y + page.width) * bins_per_pixel;
      const int row = cvFloor(place);
      rows[row] += 1 - (place - row);
      rows[row + 1] += place - row;
    }
    // With few letters all angles score alike, so a small penalty on the angle favours a level
    // page.
    const double sharpness =
        std::inner_product(rows.begin(), rows.end(), rows.begin(), 0.0) - std::abs(tenths) / 4.0;
    if (sharpness <= sharpest) continue;
    sharpest = sharpness;
    best = tenths / 10.0;
  }
  return best;
}

}  // namespace

std::vector<cv::Rect> blobs_of(const cv::Mat& ink) {
  cv::Mat labels;
  cv::Mat_<int> stats;
  cv::Mat centres;
  std::vector<cv::Rect> blobs;
  for (int i = cv::connectedComponentsWithStats(ink, labels, stats, centres) - 1; i > 0; --i) {
    blobs.emplace_back(stats(i, cv::CC_STAT_LEFT), stats(i, cv::CC_STAT_TOP),
                       stats(i, cv::CC_STAT_WIDTH), stats(i, cv::CC_STAT_HEIGHT));
  }
  return blobs;
}

LevelPage level_page(const data::Image& scan, bool mirrored) {
  // Caps Otsu's threshold, which on a blank page would take the paper's grain for ink.
  constexpr double kLightestInk = 215;
  constexpr double kLongestSide = 12'000;
  const data::Image grey = data::with_channels(scan, 1);
  cv::Mat flat = flattened(data::as_mat(grey));
  cv::Mat ink;
  const double threshold = std::min(kLightestInk, cv::threshold(flat, ink, 0, 0, cv::THRESH_OTSU));
  const std::vector<cv::Rect> blobs = blobs_of(flat <= threshold);
  const double size = letter_size(blobs, flat.rows);
  if (size == 0) return {};

  const double scale = std::min(kLetterSize / size, kLongestSide / std::max(flat.cols, flat.rows));
  const double angle = skew_of(blobs, size, flat.size()) * CV_PI / 180;
  // A large scan is first shrunk by averaging, because bilinear warping would skip thin strokes.
  const double shrink = scale < 0.6 ? scale : 1;
  const cv::Size shrunk(cvCeil(flat.cols * shrink), cvCeil(flat.rows * shrink));
  const cv::Matx33d unshrink =
      cv::Matx33d::diag({static_cast<double>(flat.cols) / shrunk.width,
                         static_cast<double>(flat.rows) / shrunk.height, 1});
  cv::resize(flat, flat, shrunk, 0, 0, cv::INTER_AREA);

  const double along = std::cos(angle) * scale / shrink;
  const double across = std::sin(angle) * scale / shrink;
  const cv::Size level(cvCeil(along * flat.cols + std::abs(across) * flat.rows),
                       cvCeil(along * flat.rows + std::abs(across) * flat.cols));
  const double side = mirrored ? -1 : 1;
  cv::Matx23d to_level(side * along, side * across, 0, -across, along, 0);
  const cv::Vec2d centre = to_level * cv::Vec3d(flat.cols / 2.0, flat.rows / 2.0, 1);
  to_level(0, 2) = level.width / 2.0 - centre[0];
  to_level(1, 2) = level.height / 2.0 - centre[1];
  cv::warpAffine(flat, ink, to_level, level, cv::INTER_LINEAR, cv::BORDER_CONSTANT, 255);
  cv::Matx23d back;
  cv::invertAffineTransform(to_level, back);
  return {ink <= threshold, unshrink.get_minor<2, 3>(0, 0) *
                                cv::Matx33d(back(0, 0), back(0, 1), back(0, 2), back(1, 0),
                                            back(1, 1), back(1, 2), 0, 0, 1)};
}

}  // namespace crnn::model
