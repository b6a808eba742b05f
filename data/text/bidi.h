#pragma once

#include "data/text/text_settings.h"

namespace crnn::data {

bool has_right_to_left_letter(TextView text);

/// Finds the majority direction of some texts. Texts without letters are not counted.
struct DirectionVote {
  std::size_t left_to_right = 0;
  std::size_t right_to_left = 0;

  void add(TextView text);
  Direction winner() const {
    return right_to_left > left_to_right ? Direction::rtl : Direction::ltr;
  }
};

/// Whether a line is laid out from the right. In an `rtl` model, that is any line with a
/// right-to-left letter or Arabic-Indic digits. The answer does not depend on the order of the
/// characters, so it is the same for display and reading order.
bool runs_right_to_left(TextView line, Direction direction);

/// Replaces each bracket, or other character with a mirror image, by that mirror image.
Text mirrored(TextView text);

/// The characters as they stand in the image from left to right, with brackets mirrored.
Text to_display_order(TextView reading, Direction direction);

/// The inverse of `to_display_order`. It is not always exact, since two texts that mix directions
/// can look the same.
Text to_reading_order(TextView display, Direction direction);

/// Whether a perfect reading of the line's image gives this text back.
bool survives_display(TextView reading, Direction direction);

}  // namespace crnn::data
