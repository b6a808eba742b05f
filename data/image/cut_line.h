#pragma once

#include <vector>

#include <opencv2/core/mat.hpp>

namespace crnn::data {

/// Where a line of text lies on a page.
struct LineShape {
  std::vector<cv::Point2d> outline;
  std::vector<cv::Point2d> baseline;  ///< May be empty.
  double rotation = 0;  ///< The degrees by which the text is turned anticlockwise, as stated.
};

/// The line alone: turned so that its baseline, or else its stated direction, is level, and with
/// paper in place of all that lies outside its outline. Empty if the outline encloses nothing of
/// the page. Throws InputError if the line is too long to be turned.
/// `to_page`, if given, gets the map from the line's pixels to the page's.
cv::Mat cut_line(const cv::Mat& page, const LineShape& shape, cv::Matx23d* to_page = nullptr);

}  // namespace crnn::data
