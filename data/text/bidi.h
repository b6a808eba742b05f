#pragma once

#include <span>

#include "data/text/text_settings.h"

namespace crnn {

/// `rtl` if most of the texts have a letter of a right-to-left script.
Direction prevailing_direction(std::span<const Text> texts);

/// Whether a line is laid out from the right: in an `rtl` model, any line with such a letter.
bool runs_right_to_left(TextView line, Direction direction);

/// The characters as they stand in the image from left to right, with brackets mirrored.
Text to_display_order(TextView reading, Direction direction);

/// The inverse, where there is one: two readings of a mixed line can look the same.
Text to_reading_order(TextView display, Direction direction);

}  // namespace crnn
