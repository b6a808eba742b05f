#pragma once

#include <opencv2/core/mat.hpp>

#include "data/system/random.h"

// These turn `ink` (coverage, at `em` pixels to the em) into an image, which is grey or RGB. Each
// kind of damage hits some lines only. `strength` scales how many and how hard; at 0 the line is
// black on white. No ink is ever cut off.

namespace crnn::data {

/// The most paper that is usually left on each side of the ink, in ems.
inline constexpr double kMaxMargin = 0.2;

/// After a press or another printer, and a scanner or a camera. An intricate script, such as
/// Arabic, gets finer printers, and no rule through its dots.
cv::Mat print_and_scan(const cv::Mat& ink, int em, double strength, bool is_intricate,
                       Random& random);

/// The same for a pen's ink, which has met no printer.
cv::Mat scan_handwriting(const cv::Mat& ink, int em, double strength, Random& random);

cv::Mat show_on_screen(const cv::Mat& ink, int em, double strength, Random& random);

/// Paper with no text on it, but perhaps a rule or some specks.
cv::Mat scan_bare_paper(int em, Random& random);

}  // namespace crnn::data
