#include "data/text/bidi.h"

#include <algorithm>
#include <new>
#include <numeric>

#include <fribidi.h>

namespace crnn::data {
namespace {

using Types = std::vector<FriBidiCharType>;
using Levels = std::vector<FriBidiLevel>;

bool is_right_to_left(char32_t c) {
  const FriBidiCharType type = fribidi_get_bidi_type(c);
  return type == FRIBIDI_TYPE_RTL || type == FRIBIDI_TYPE_AL;
}

Types types_of(TextView text) {
  Types types(text.size());
  std::ranges::transform(text, types.begin(), fribidi_get_bidi_type);
  return types;
}

/// The bidi embedding levels of `text` in a right-to-left paragraph. Even levels run left to right.
Levels levels_of(TextView text, const Types& types) {
  std::vector<FriBidiBracketType> brackets(text.size());
  std::ranges::transform(text, brackets.begin(), fribidi_get_bracket);
  Levels levels(text.size());
  FriBidiParType direction = FRIBIDI_PAR_RTL;
  if (fribidi_get_par_embedding_levels_ex(types.data(), brackets.data(),
                                          static_cast<int>(text.size()), &direction,
                                          levels.data()) == 0) {
    throw std::bad_alloc();
  }
  return levels;
}

char32_t mirror(char32_t c) {
  FriBidiChar other = c;
  fribidi_get_mirror_char(c, &other);
  return other;
}

Text reorder(TextView text, const Types& types, Levels levels) {
  // The bidi algorithm does not specify where a joiner goes. Trained models expect it next to the
  // character that follows it, so it takes that character's level.
  for (std::size_t i = text.size(); i-- > 1;) {
    if (types[i - 1] == FRIBIDI_TYPE_BN) levels[i - 1] = levels[i];
  }
  Text result(text);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (levels[i] % 2 != 0) result[i] = mirror(text[i]);
  }
  static_assert(sizeof(FriBidiChar) == sizeof(char32_t));
  if (fribidi_reorder_line(0, types.data(), static_cast<int>(text.size()), 0, FRIBIDI_PAR_RTL,
                           levels.data(), reinterpret_cast<FriBidiChar*>(result.data()),
                           nullptr) == 0) {
    throw std::bad_alloc();
  }
  return result;
}

/// The bidi types of text that is in display order. Digits after an Arabic letter count as Arabic
/// numbers, and in display order that letter is to their right.
Types types_in_display_order(TextView display) {
  Types types = types_of(display);
  bool arabic_follows = false;
  for (auto type = types.rbegin(); type != types.rend(); ++type) {
    if (FRIBIDI_IS_LETTER(*type)) arabic_follows = *type == FRIBIDI_TYPE_AL;
    if (*type == FRIBIDI_TYPE_AL) *type = FRIBIDI_TYPE_RTL;
    if (*type == FRIBIDI_TYPE_EN && arabic_follows) *type = FRIBIDI_TYPE_AN;
  }
  return types;
}

/// Whether `text` ends in brackets around a left-to-right word.
bool closes_word(TextView text) {
  const FriBidiBracketType bracket = fribidi_get_bracket(text.back());
  if (bracket == FRIBIDI_NO_BRACKET || FRIBIDI_IS_BRACKET_OPEN(bracket)) return false;
  const std::size_t opening = text.rfind(mirror(text.back()));
  return opening != TextView::npos && std::ranges::any_of(text.substr(opening), [](char32_t c) {
           return fribidi_get_bidi_type(c) == FRIBIDI_TYPE_LTR;
         });
}

/// `abc 12` at the left of right-to-left text, or alone, could come from either reading order. The
/// number is taken as a word of its own, as ICU's UBIDI_REORDER_INVERSE_LIKE_DIRECT does.
void detach_last_numbers(TextView display, Types types, Levels& levels) {
  const Types original = types;
  std::ranges::replace(types, FRIBIDI_TYPE_LTR, FRIBIDI_TYPE_RTL);
  const Levels without_words = levels_of(display, types);
  bool detaching = true;
  for (std::size_t i = display.size(); i-- > 0;) {
    const bool ends_word = original[i] == FRIBIDI_TYPE_LTR ||
                           (levels[i] % 2 == 0 && closes_word(display.substr(0, i + 1)));
    if (ends_word || original[i] == FRIBIDI_TYPE_RTL) detaching = !ends_word;
    if (detaching && original[i] != FRIBIDI_TYPE_NSM) levels[i] = without_words[i];
  }
  for (std::size_t i = 1; i < display.size(); ++i) {
    if (original[i] == FRIBIDI_TYPE_NSM) levels[i] = levels[i - 1];
  }
}

}  // namespace

bool has_right_to_left_letter(TextView text) {
  return std::ranges::any_of(text, is_right_to_left);
}

void DirectionVote::add(TextView text) {
  if (has_right_to_left_letter(text)) {
    ++right_to_left;
  } else if (std::ranges::any_of(text, is_letter)) {
    ++left_to_right;
  }
}

bool runs_right_to_left(TextView line, Direction direction) {
  return direction == Direction::rtl && std::ranges::any_of(line, [](char32_t c) {
           return is_right_to_left(c) || fribidi_get_bidi_type(c) == FRIBIDI_TYPE_AN;
         });
}

Text mirrored(TextView text) {
  Text result(text);
  std::ranges::transform(text, result.begin(), mirror);
  return result;
}

Text to_display_order(TextView reading, Direction direction) {
  if (!runs_right_to_left(reading, direction)) return Text(reading);
  const Types types = types_of(reading);
  return reorder(reading, types, levels_of(reading, types));
}

Text to_reading_order(TextView display, Direction direction) {
  if (!runs_right_to_left(display, direction)) return Text(display);
  const Types types = types_in_display_order(display);
  Levels levels = levels_of(display, types);
  detach_last_numbers(display, types, levels);
  return reorder(display, types, levels);
}

bool survives_display(TextView reading, Direction direction) {
  return !runs_right_to_left(reading, direction) ||
         to_reading_order(to_display_order(reading, direction), direction) == reading;
}

}  // namespace crnn::data
