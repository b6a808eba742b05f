#include "data/page/cut_line.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "data/image/codecs/decode.h"
#include "data/image/opencv.h"
#include "data/image/resize.h"
#include "data/page/opencv_points.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace {

/// The unit vector along the line.
cv::Point2d direction_of(const LineShape& shape) {
  constexpr double kShortest = 8;  // In pixels. A shorter baseline's angle is unreliable.
  const double angle = shape.rotation * CV_PI / 180;
  const cv::Point2d stated(std::cos(angle), 0 - std::sin(angle));
  const auto baseline = to_opencv<cv::Point2d>(shape.baseline);
  const cv::Point2d span = baseline.empty() ? cv::Point2d() : baseline.back() - baseline.front();
  if (cv::norm(span) < kShortest) return stated;
  // Some tools draw the baselines of right-to-left lines from the right. They are not upside down.
  const bool backwards = -stated.dot(span) > std::abs(stated.cross(span));
  return span / (backwards ? -cv::norm(span) : cv::norm(span));
}

/// The median colour inside the outline. Most of a line is paper, so this is the paper's colour.
cv::Scalar paper_tone(const cv::Mat& line, const cv::Mat& inside) {
  cv::Scalar tone;
  for (int channel = 0; channel < line.channels(); ++channel) {
    std::array<int, 256> counts{};
    for (int y = 0; y < line.rows; ++y) {
      const uchar* row = line.ptr(y) + channel;
      for (int x = 0; x < line.cols; ++x) counts[row[x * line.channels()]] += inside.ptr(y)[x] & 1;
    }
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    tone[channel] =
        static_cast<int>(std::ranges::upper_bound(counts, counts.back() / 2) - counts.begin());
  }
  return tone;
}

/// Cuts `box` out of the page, in coordinates that are rotated so that `along` is the x axis.
cv::Mat levelled(const cv::Mat& page, cv::Point2d along, cv::Rect box) {
  if (along == cv::Point2d(1, 0)) return page(box).clone();
  if (std::max({page.cols, page.rows, box.width, box.height}) >= kWarpLimit) {
    throw InputError(
        fmt::format("a line cannot be turned on a page of over {} pixels a side", kWarpLimit - 1));
  }
  cv::Mat line;
  const cv::Matx23d level(along.x, along.y, -box.x, -along.y, along.x, -box.y);
  cv::warpAffine(page, line, level, box.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return line;
}

}  // namespace

CutLine cut_line(const Image& scan, const LineShape& shape) {
  const cv::Mat page = as_mat(scan);
  const cv::Point2d along = direction_of(shape);
  std::vector<cv::Point> outline;
  for (cv::Point2d point : to_opencv<cv::Point2d>(shape.outline)) {
    point = {std::clamp<double>(point.x, 0, page.cols - 1),
             std::clamp<double>(point.y, 0, page.rows - 1)};
    outline.emplace_back(cvRound(along.dot(point)), cvRound(along.cross(point)));
  }
  if (outline.size() < 3) return {};
  const cv::Rect box = cv::boundingRect(outline);
  if (box.width < 2 || box.height < 2 || std::int64_t{box.width} * box.height > kMaxImagePixels) {
    return {};
  }

  const Affine to_page{{along.x, -along.y, along.x * box.x - along.y * box.y, along.y, along.x,
                        along.y * box.x + along.x * box.y}};
  cv::Mat line = levelled(page, along, box);
  cv::Mat inside = cv::Mat::zeros(box.size(), CV_8U);
  cv::fillPoly(inside, std::vector<std::vector<cv::Point>>{outline}, 255, cv::LINE_8, 0, -box.tl());
  line.setTo(paper_tone(line, inside), inside == 0);
  return {to_image(line), to_page};
}

std::optional<Image> with_square_pixels(const Image& scan, Resolution resolution) {
  constexpr double kNearlySquare = 1.05;  // A fine fax has 204 by 196 pixels to the inch.
  const auto [least, most] = std::minmax(resolution.x, resolution.y);
  if (most <= kNearlySquare * least) return std::nullopt;
  const double width = std::round(scan.width * most / resolution.x);
  const double height = std::round(scan.height * most / resolution.y);
  check_image_size(static_cast<std::uint64_t>(width), static_cast<std::uint64_t>(height));
  return resize_bilinear(scan, {static_cast<int>(width), static_cast<int>(height)});
}

CutLine cut_line(const Image& stretched, Size size, const LineShape& shape) {
  CutLine line = cut_line(stretched, rescaled(shape, size, stretched.size()));
  for (int i = 0; i < 3; ++i) {
    line.to_page.rows[i] *= static_cast<double>(size.width) / stretched.width;
    line.to_page.rows[3 + i] *= static_cast<double>(size.height) / stretched.height;
  }
  return line;
}

}  // namespace crnn::data
