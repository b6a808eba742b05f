#pragma once

#include "data/augment/wear.h"

// These functions simulate printers other than a press. Each changes the line's ink coverage (0 to
// 255) in place.

namespace crnn::data {

void print_in_dots(cv::Mat& line, const Wear& wear);
void print_on_thermal_paper(cv::Mat& line, const Wear& wear);
void send_by_fax(cv::Mat& line, const Wear& wear);
void photocopy(cv::Mat& line, const Wear& wear);

/// A bilevel copy of tinted paper, whose tint becomes scattered dots.
void dither(cv::Mat& line, const Wear& wear);

}  // namespace crnn::data
