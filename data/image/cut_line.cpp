#include "data/image/cut_line.h"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "data/image/decode.h"

namespace crnn::data {
namespace {

/// The unit vector along the line.
cv::Point2d direction_of(const std::vector<cv::Point2d>& baseline) {
  constexpr double kShortest = 8;  // In pixels. Rounding would set the angle of a shorter one.
  const cv::Point2d span = baseline.empty() ? cv::Point2d() : baseline.back() - baseline.front();
  if (cv::norm(span) < kShortest) return {1, 0};
  // Some tools draw the baselines of right-to-left lines from the right. They are not upside down.
  const bool backwards = -span.x > std::abs(span.y);
  return span / (backwards ? -cv::norm(span) : cv::norm(span));
}

/// The median, since most of a line is paper.
cv::Scalar paper_tone(const cv::Mat& line, const cv::Mat& inside) {
  cv::Scalar tone;
  for (int channel = 0; channel < line.channels(); ++channel) {
    std::vector<uchar> values;
    for (int y = 0; y < line.rows; ++y) {
      for (int x = 0; x < line.cols; ++x) {
        if (inside.at<uchar>(y, x) != 0) values.push_back(line.ptr(y, x)[channel]);
      }
    }
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    tone[channel] = *middle;
  }
  return tone;
}

}  // namespace

cv::Mat cut_line(const cv::Mat& page, const LineShape& shape) {
  const cv::Point2d along = direction_of(shape.baseline);
  std::vector<cv::Point> outline;
  for (cv::Point2d point : shape.outline) {
    point = {std::clamp<double>(point.x, 0, page.cols - 1),
             std::clamp<double>(point.y, 0, page.rows - 1)};
    outline.emplace_back(cvRound(along.dot(point)), cvRound(along.cross(point)));
  }
  if (outline.size() < 3) return {};
  const cv::Rect box = cv::boundingRect(outline);
  if (box.width < 2 || box.height < 2 || std::int64_t{box.width} * box.height > kMaxImagePixels) {
    return {};
  }

  cv::Mat line;
  const cv::Matx23d level(along.x, along.y, -box.x, -along.y, along.x, -box.y);
  cv::warpAffine(page, line, level, box.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  cv::Mat inside = cv::Mat::zeros(box.size(), CV_8U);
  cv::fillPoly(inside, std::vector<std::vector<cv::Point>>{outline}, 255, cv::LINE_8, 0, -box.tl());
  line.setTo(paper_tone(line, inside), inside == 0);
  return line;
}

}  // namespace crnn::data
