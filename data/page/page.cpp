#include "data/page/page.h"

#include <cmath>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "data/base/input_error.h"
#include "data/image/decode.h"

namespace crnn::data {

cv::Rect box_of(const LineShape& shape) {
  return cv::boundingRect(std::vector<cv::Point2f>(shape.outline.begin(), shape.outline.end()));
}

LineShape in_pixels(LineShape shape, cv::Size2d size, Size pixels, const std::string& scan) {
  if (!is_usable_size(size)) return shape;
  const double across = pixels.width / size.width;
  const double down = pixels.height / size.height;
  if (std::abs(across / down - 1) > 0.02) {
    throw InputError(fmt::format("{} is {}x{}, but its lines are for a page of {}x{}", scan,
                                 pixels.width, pixels.height, size.width, size.height));
  }
  for (auto* points : {&shape.outline, &shape.baseline}) {
    for (cv::Point2d& point : *points) point = {point.x * across, point.y * down};
  }
  return shape;
}

bool is_usable_size(cv::Size2d size) {
  const auto usable = [](double length) { return length >= 1 && length <= kMaxImagePixels; };
  return usable(size.width) && usable(size.height);
}

}  // namespace crnn::data
