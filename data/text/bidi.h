#pragma once

#include "data/text/text_settings.h"

namespace crnn::data {

bool has_right_to_left_letter(TextView text);

/// Finds the direction of most texts. Those without letters abstain.
struct DirectionVote {
  std::size_t left_to_right = 0;
  std::size_t right_to_left = 0;

  void add(TextView text);
  Direction winner() const {
    return right_to_left > left_to_right ? Direction::rtl : Direction::ltr;
  }
};

/// Whether a line is laid out from the right: in an `rtl` model, any line with such a letter or
/// with Arabic-Indic digits. The order of the characters has no say, so the answer is the same for
/// display and reading order.
bool runs_right_to_left(TextView line, Direction direction);

/// With each bracket, and the like, turned the other way.
Text mirrored(TextView text);

/// The characters as they stand in the image from left to right, with brackets mirrored.
Text to_display_order(TextView reading, Direction direction);

/// The inverse, where there is one: two readings of a mixed line can look the same.
Text to_reading_order(TextView display, Direction direction);

/// Whether a perfect reading of the line's image gives this text back.
bool survives_display(TextView reading, Direction direction);

}  // namespace crnn::data
