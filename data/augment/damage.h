#pragma once

#include <opencv2/core/mat.hpp>

#include "data/system/random.h"

// These functions turn `ink` (glyph coverage, at `em` pixels to the em) into a grey or RGB image.
// Each kind of damage affects only some lines. `strength` scales how many and how badly; at 0 the
// line is black on white. No ink is ever cut off.

namespace crnn::data {

/// The usual upper limit of the margin on each side of the ink, in ems.
inline constexpr double kMaxMargin = 0.2;

/// Simulates a press or another printer, and then a scanner or a camera. An intricate script, such
/// as Arabic, gets printers of higher resolution, and underlines that stay clear of its dots.
cv::Mat print_and_scan(const cv::Mat& ink, int em, double strength, bool is_intricate,
                       Random& random);

/// Simulates scanning handwriting: like `print_and_scan`, without a printer or a camera.
cv::Mat scan_handwriting(const cv::Mat& ink, int em, double strength, Random& random);

cv::Mat show_on_screen(const cv::Mat& ink, int em, double strength, Random& random);

/// Paper with no text on it, but perhaps a rule or some specks.
cv::Mat scan_bare_paper(int em, Random& random);

}  // namespace crnn::data
