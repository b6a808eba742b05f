#include "app/review/palette.h"

#include <algorithm>
#include <map>
#include <ranges>

#include <unicode/uscript.h>

#include "data/text/charset.h"

namespace crnn::app {
namespace {

UScriptCode script_of(char32_t c) {
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(static_cast<UChar32>(c), &status);
}

/// Whether `c` is a basic Russian, Greek, Hebrew or Arabic letter, which a keyboard for that script
/// has.
bool is_plain_letter(char32_t c) {
  return (c >= U'А' && c <= U'я') || (c >= U'Α' && c <= U'Ω') || (c >= U'α' && c <= U'ω') ||
         (c >= U'\u05D0' && c <= U'\u05EA') || (c >= U'\u0621' && c <= U'\u064A');
}

}  // namespace

Text palette_of(TextView charset, const std::unordered_map<char32_t, std::size_t>& counts) {
  Text used;
  std::map<UScriptCode, std::size_t> letters = {{USCRIPT_LATIN, 0}};
  for (const auto& [c, count] : counts) {
    used += c;
    if (data::is_letter(c)) letters[script_of(c)] += count;
  }
  const UScriptCode main =
      std::ranges::max_element(letters, {}, [](const auto& entry) { return entry.second; })->first;
  Text palette = data::merge_characters({}, Text(charset) + used);
  std::erase_if(palette, [](char32_t c) { return c < 0xA0; });
  std::ranges::sort(palette, {}, [&](char32_t c) {
    const UScriptCode script = script_of(c);
    const bool is_shared = script == USCRIPT_COMMON || script == USCRIPT_INHERITED;
    return std::tuple(script != main && !is_shared, is_plain_letter(c), is_shared, c);
  });
  return palette;
}

}  // namespace crnn::app
