#pragma once

#include <vector>

#include <opencv2/core/mat.hpp>

namespace crnn::model {

/// A line as Tesseract's layout analysis finds it. It may be a fragment, or span two columns.
struct LayoutLine {
  cv::Rect box;
  cv::Point baseline_start;
  cv::Point baseline_end;
};

/// `ink` is 255 on ink and 0 on paper. Several threads may call it.
using LayoutAnalysis = std::vector<LayoutLine> (*)(const cv::Mat& ink);

}  // namespace crnn::model
