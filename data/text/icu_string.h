#pragma once

#include <stdexcept>

#include <unicode/unistr.h>

#include "data/text/unicode.h"

namespace crnn::data {

inline void check_icu(UErrorCode status) {
  if (U_FAILURE(status)) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
}

inline icu::UnicodeString to_icu(TextView text) {
  icu::UnicodeString string;
  for (const char32_t c : text) string.append(static_cast<UChar32>(c));
  return string;
}

inline Text from_icu(const icu::UnicodeString& string) {
  Text text;
  for (int i = 0; i < string.length(); i = string.moveIndex32(i, 1)) {
    text.push_back(static_cast<char32_t>(string.char32At(i)));
  }
  return text;
}

}  // namespace crnn::data
