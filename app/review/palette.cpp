#include "app/review/palette.h"

#include <algorithm>
#include <map>
#include <ranges>

#include <unicode/uscript.h>

#include "data/system/file.h"
#include "data/system/hex.h"
#include "data/system/input_error.h"
#include "data/text/character_sets.h"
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

Palette::Palette(Text alphabet, std::filesystem::path file)
    : alphabet_(std::move(alphabet)),
      file_(std::move(file)),
      own_(data::from_any_bytes(data::read_regular_file(file_).value_or(""))) {}

void Palette::add(const std::string& typed) {
  Text added;
  const Text text = data::from_utf8(typed);
  for (const TextView word : data::split_words(text)) {
    if (word.size() > 1 && word.starts_with(U'{')) {
      const data::CharacterSet set = data::parse_character_set(data::to_utf8(word));
      added += set.listed + set.included;
      continue;
    }
    const bool is_number = word.size() > 2 && (word.starts_with(U"U+") || word.starts_with(U"u+"));
    const std::uint64_t number = is_number ? data::from_hex(data::to_utf8(word.substr(2))) : 0;
    if (is_number && (number < 0x20 || number > 0x10FFFF || (number >= 0xD800 && number < 0xE000)))
      throw InputError(data::to_utf8(word) + " is not a character");
    added += is_number ? Text(1, static_cast<char32_t>(number)) : Text(word);
  }
  const std::lock_guard lock(mutex_);
  const Text all = data::merge_characters(own_, added);
  data::write_file_atomically(file_, data::to_utf8(all));
  own_ = all;
}

Text Palette::characters(TextView charset, const std::unordered_map<char32_t, std::size_t>& counts,
                         TextView labelled) const {
  std::map<UScriptCode, std::size_t> letters = {{USCRIPT_LATIN, 0}};
  for (const auto& [c, count] : counts) {
    if (data::is_letter(c)) letters[script_of(c)] += count;
  }
  // An alphabet says more about the script than a model's guesses do.
  for (const char32_t c : alphabet_)
    letters[script_of(c)] += data::is_letter(c) ? std::size_t{1} << 40 : 0;
  const UScriptCode main =
      std::ranges::max_element(letters, {}, [](const auto& entry) { return entry.second; })->first;
  Text palette = alphabet_;
  if (alphabet_.empty()) {
    std::ranges::copy_if(charset, std::back_inserter(palette), [&](char32_t c) {
      return script_of(c) == main || script_of(c) == USCRIPT_COMMON ||
             script_of(c) == USCRIPT_INHERITED;
    });
  }
  palette = data::merge_characters({}, palette + Text(labelled));
  std::erase_if(palette, [](char32_t c) { return c < 0xA0; });
  std::ranges::sort(palette, {}, [&](char32_t c) {
    const UScriptCode script = script_of(c);
    const bool is_shared = script == USCRIPT_COMMON || script == USCRIPT_INHERITED;
    return std::tuple(script != main && !is_shared, is_plain_letter(c), !counts.contains(c),
                      is_shared, c);
  });
  const std::lock_guard lock(mutex_);
  return data::merge_characters(own_, palette);
}

}  // namespace crnn::app
