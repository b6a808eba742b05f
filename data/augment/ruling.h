#pragma once

#include "data/augment/wear.h"

// These functions add straight lines that are not text to ink coverage (0 to 255).

namespace crnn::data {

/// The rows that have about as much ink as the letters' bodies. They end at the baseline.
cv::Range body_rows(const cv::Mat& ink);

/// An underline, or the line that a form or an exercise book gives to write on.
cv::Mat underlined(const cv::Mat& ink, const Wear& wear);

/// A stroke through the letters' bodies, along the whole line or a part of it.
cv::Mat struck_out(const cv::Mat& ink, const Wear& wear);

/// Draws some of the sides of a table cell or a form's box around the line.
void add_box(cv::Mat& line, const Wear& wear);

/// The squares of an exercise book. They are paler than the ink.
void add_squares(cv::Mat& line, const Wear& wear);

}  // namespace crnn::data
