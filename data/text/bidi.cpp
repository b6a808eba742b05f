#include "data/text/bidi.h"

#include <algorithm>

#include <unicode/ubidi.h>
#include <unicode/uchar.h>

#include "data/text/icu_string.h"

namespace crnn::data {
namespace {

bool is_right_to_left(char32_t c) {
  const UCharDirection direction = u_charDirection(static_cast<UChar32>(c));
  return direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC;
}

Text reorder(TextView text, Direction direction, UBiDiReorderingMode mode) {
  if (!runs_right_to_left(text, direction)) return Text(text);
  const icu::UnicodeString source = to_icu(text);
  const icu::LocalUBiDiPointer bidi(ubidi_open());
  ubidi_setReorderingMode(bidi.getAlias(), mode);
  UErrorCode status = U_ZERO_ERROR;
  ubidi_setPara(bidi.getAlias(), source.getBuffer(), source.length(), UBIDI_RTL, nullptr, &status);
  icu::UnicodeString result;
  result.releaseBuffer(ubidi_writeReordered(bidi.getAlias(), result.getBuffer(source.length()),
                                            source.length(), UBIDI_DO_MIRRORING, &status));
  check_icu(status);
  return from_icu(result);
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
           return is_right_to_left(c) ||
                  u_charDirection(static_cast<UChar32>(c)) == U_ARABIC_NUMBER;
         });
}

Text mirrored(TextView text) {
  Text result(text);
  for (char32_t& c : result) c = u_charMirror(static_cast<UChar32>(c));
  return result;
}

Text to_display_order(TextView reading, Direction direction) {
  return reorder(reading, direction, UBIDI_REORDER_DEFAULT);
}

Text to_reading_order(TextView display, Direction direction) {
  return reorder(display, direction, UBIDI_REORDER_INVERSE_LIKE_DIRECT);
}

bool survives_display(TextView reading, Direction direction) {
  return !runs_right_to_left(reading, direction) ||
         to_reading_order(to_display_order(reading, direction), direction) == reading;
}

}  // namespace crnn::data
