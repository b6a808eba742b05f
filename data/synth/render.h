#pragma once

#include <map>
#include <optional>

#include <opencv2/core/mat.hpp>

#include "data/synth/fonts.h"

namespace crnn::data {

/// A form's row of boxes, with one character in each. Lengths are in ems.
struct Comb {
  double width;
  double height;  ///< Of the dividers, which may be mere ticks.
  int tone;       ///< Up to 255.
};

/// A wide space, as between a table's columns or in a form.
struct Gap {
  enum class Rule : std::uint8_t {
    none,
    divider,  ///< Upright, in the middle.
    blank,    ///< Along the baseline, to write on.
  };
  double width;  ///< In ems, beyond the space's own.
  Rule rule;
};

/// How a line's fonts are used. Lengths are in ems.
struct LineStyle {
  double word_spacing = 0;      ///< Added to each space, as in justified print.
  double letter_spacing = 0;    ///< Added after each character.
  double stretch = 1;           ///< Below 1, the letters are condensed.
  double slant = 0;             ///< The shear to the right, per em of height.
  bool raised_endings = false;  ///< The small letters after a digit, as in 21st, are raised.
  bool small_capitals = false;  ///< Replaces lower case. The fonts must have the capitals.
  bool old_style_figures = false;
  bool cursive_cyrillic = false;  ///< Uses the Bulgarian letter forms, if a font has them.
  bool joined = false;            ///< A stroke leads from each letter of a word to the next.
  bool retraced = false;          ///< `write_by_hand` redraws the strokes with a pen.
  bool hinted = false;            ///< Fitted to the pixels, as on a screen.
  std::optional<Comb> comb = std::nullopt;
  std::map<std::size_t, Gap> gaps = {};  ///< By the index of a space.
};

struct TypesetLine {
  Text text;                       ///< In reading order.
  std::vector<const Font*> fonts;  ///< One for each character.
  bool right_to_left = false;
  LineStyle style = {};
};

/// How one character of a line is set.
struct Setting {
  char32_t drawn;
  double scale = 1;
  double rise = 0;     ///< In ems.
  double spacing = 0;  ///< In ems, added after it.
};

Setting setting_of(const TypesetLine& line, std::size_t index);

/// Shapes and draws a line at `em` pixels to the em. The result is the ink's coverage, 0 to 255.
/// It is as wide as the ink, and at least as high as a line with capitals and descenders.
///
/// Gives nothing if the picture would not show the text: if it has no ink, or a missing-glyph box,
/// or the dotted circle that a shaper puts under a mark with no base.
std::optional<cv::Mat> render_ink(const TypesetLine& line, int em);

}  // namespace crnn::data
