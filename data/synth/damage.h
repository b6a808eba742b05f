#pragma once

#include <opencv2/core/mat.hpp>

#include "data/base/random.h"

namespace crnn::data {

/// The most paper that is left on each side of the ink, in ems.
inline constexpr double kMaxMargin = 0.2;

/// The grey image of `ink` (coverage, at `em` pixels to the em) after a press and a scanner have
/// had it. Each kind of damage hits some lines only. `strength` scales how many and how hard; at 0
/// the line is black on white. No ink is ever cut off.
cv::Mat print_and_scan(const cv::Mat& ink, int em, double strength, Random& random);

}  // namespace crnn::data
