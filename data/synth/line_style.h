#pragma once

#include "data/synth/render.h"

namespace crnn::data {

/// Whether the text is all Latin, Cyrillic or Greek, whose letters are simple and do not join.
bool is_alphabetic(TextView text);

/// A style that suits the line's text and fonts. `variety` scales how many lines get an unusual
/// one.
LineStyle choose_print_style(const TypesetLine& line, double variety, Random& random);
LineStyle choose_hand_style(const TypesetLine& line, Random& random);

/// A line's approximate size, in ems.
struct LineSize {
  double length;
  double body_height;  ///< The height of most letters: the x-height, or else the cap height.
  double letters;      ///< A count, in which one of many strokes, such as `m`, is more than one.
};

LineSize estimate_size(const TypesetLine& line);

}  // namespace crnn::data
