#pragma once

#include <optional>

#include <opencv2/core/mat.hpp>

#include "data/synth/fonts.h"

namespace crnn::data {

struct TypesetLine {
  Text text;                       ///< In reading order.
  std::vector<const Font*> fonts;  ///< One for each character.
  bool right_to_left = false;
  double extra_space = 0;  ///< Added to each space, in ems, as in justified print.
};

/// Shapes and draws a line at `em` pixels to the em. The result is the ink's coverage, 0 to 255.
/// It is as wide as the ink, and at least as high as a line with capitals and descenders.
///
/// Gives nothing if the picture would not show the text: if it has no ink, or a missing-glyph box,
/// or the dotted circle that a shaper puts under a mark with no base.
std::optional<cv::Mat> render_ink(const TypesetLine& line, int em);

}  // namespace crnn::data
