#include "app/report/page_picture.h"

#include <algorithm>
#include <array>

#include <opencv2/imgproc.hpp>

#include "data/image/color.h"
#include "data/image/opencv.h"
#include "data/page/opencv_points.h"

namespace crnn::app {

data::Image draw_lines(const model::ReadPage& read) {
  static const std::array<cv::Scalar, 3> kColours = {{{0, 90, 220}, {220, 60, 0}, {0, 140, 70}}};
  data::Image picture = data::with_channels(read.pixels, 3);
  cv::Mat canvas = data::as_mat(picture);
  const int thickness = 1 + canvas.cols / 1200;
  const auto outline = [&](const data::LineShape& shape, const cv::Scalar& colour) {
    const auto points = data::to_opencv<cv::Point>(shape.outline);
    cv::polylines(canvas, points, true, colour, thickness, cv::LINE_AA);
  };
  int number = 0;
  for (const data::Page::Line& line : read.page.lines) {
    const cv::Scalar& colour = kColours[line.block % kColours.size()];
    outline(line.shape, colour);
    const data::Box box = data::bounding_box(line.shape.outline);
    // The number is small enough for a gutter between columns.
    constexpr int kFont = cv::FONT_HERSHEY_SIMPLEX;
    const int height = std::clamp(box.height / 3, 7, 9 * thickness);
    const double scale = cv::getFontScaleFromHeight(kFont, height);
    const int stroke = 1 + height / 14;
    const std::string label = std::to_string(++number);
    const int width = cv::getTextSize(label, kFont, scale, stroke, nullptr).width;
    cv::putText(canvas, label,
                {std::max(0, box.x - width - thickness), box.y + (box.height + height) / 2}, kFont,
                scale, colour, stroke, cv::LINE_AA);
  }
  return picture;
}

}  // namespace crnn::app
