#pragma once

#include "data/synth/render.h"

namespace crnn::data {

/// Whether it is all Latin, Cyrillic or Greek, whose letters are plain and stand apart.
bool is_alphabetic(TextView text);

/// A style that suits the line's text and fonts. `variety` scales how many lines get an unusual
/// one.
LineStyle choose_print_style(const TypesetLine& line, double variety, Random& random);
LineStyle choose_hand_style(const TypesetLine& line, Random& random);

/// Roughly, in ems.
struct LineSize {
  double length;
  double body_height;  ///< Of most of the letters: the small ones, or else the capitals.
};

LineSize estimate_size(const TypesetLine& line);

}  // namespace crnn::data
