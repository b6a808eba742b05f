#include "data/text/unicode.h"

#include <algorithm>
#include <cstdint>

#include <fmt/format.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "data/base/input_error.h"
#include "data/text/icu_string.h"

namespace crnn::data {
namespace {

/// The code point at `position`, which moves past it. Negative if the bytes are malformed.
UChar32 next_code_point(std::string_view utf8, std::size_t& position) {
  UChar32 c = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): the finding is inside ICU's macro.
  U8_NEXT(utf8.data(), position, utf8.size(), c);
  return c;
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  UChar32 c = 0;
  for (std::size_t i = 0; i < bytes.size() && c >= 0;) c = next_code_point(bytes, i);
  return c >= 0;
}

std::optional<Text> try_from_utf8(std::string_view utf8) {
  Text text;
  text.reserve(std::ranges::count_if(utf8, [](char byte) { return !U8_IS_TRAIL(byte); }));
  for (std::size_t i = 0; i < utf8.size();) {
    const UChar32 c = next_code_point(utf8, i);
    if (c < 0) return std::nullopt;
    text.push_back(static_cast<char32_t>(c));
  }
  return text;
}

Text from_utf8(std::string_view utf8) {
  if (auto text = try_from_utf8(utf8)) return *std::move(text);
  throw InputError(fmt::format("'{}' is not UTF-8 text", utf8.substr(0, 60)), "save it as UTF-8");
}

std::string to_utf8(TextView text) {
  std::string utf8;
  return to_icu(text).toUTF8String(utf8);
}

Text normalize(TextView text, Normalization form) {
  if (form == Normalization::none) return Text(text);
  UErrorCode status = U_ZERO_ERROR;
  const auto* normalizer = form == Normalization::nfc ? icu::Normalizer2::getNFCInstance(status)
                                                      : icu::Normalizer2::getNFDInstance(status);
  check_icu(status);
  const icu::UnicodeString normalized = normalizer->normalize(to_icu(text), status);
  check_icu(status);
  return from_icu(normalized);
}

Text to_lower(TextView text) {
  return from_icu(to_icu(text).toLower(icu::Locale::getRoot()));
}

bool is_space(char32_t c) {
  return u_isUWhiteSpace(static_cast<UChar32>(c)) != 0;
}

bool is_mark(char32_t c) {
  return (U_GET_GC_MASK(static_cast<UChar32>(c)) & U_GC_M_MASK) != 0;
}

bool is_letter(char32_t c) {
  return u_isalpha(static_cast<UChar32>(c)) != 0;
}

bool is_ignorable(char32_t c) {
  return u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
}

bool is_invisible(char32_t c) {
  return is_space(c) || is_ignorable(c) || u_charType(static_cast<UChar32>(c)) == U_CONTROL_CHAR;
}

TextView trim(TextView text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<TextView> split_words(TextView text) {
  std::vector<TextView> words;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && !is_space(text[i])) continue;
    if (i > start) words.push_back(text.substr(start, i - start));
    start = i + 1;
  }
  return words;
}

std::string describe(char32_t c) {
  constexpr int kLongestName = 128;
  const auto code = static_cast<UChar32>(c);
  std::string name(kLongestName, '\0');
  UErrorCode status = U_ZERO_ERROR;
  name.resize(u_charName(code, U_EXTENDED_CHAR_NAME, name.data(), kLongestName, &status));
  if (is_invisible(c) || is_mark(c)) return fmt::format("{} (U+{:04X})", name, code);
  return fmt::format("'{}' (U+{:04X}) {}", to_utf8(Text(1, c)), code, name);
}

std::string printable(std::string_view utf8) {
  std::string safe;
  for (std::size_t i = 0; i < utf8.size();) {
    const std::size_t start = i;
    const UChar32 c = next_code_point(utf8, i);
    const bool harmful = c < 0 || (u_charType(c) == U_CONTROL_CHAR && c != '\t' && c != '\n');
    safe += harmful ? "?" : utf8.substr(start, i - start);
  }
  return safe;
}

}  // namespace crnn::data
