#include "data/text/look_alikes.h"

#include <algorithm>

#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/uspoof.h>

#include "data/text/icu_string.h"

namespace crnn::data {
namespace {

int script_of(char32_t c) {
  return u_getIntPropertyValue(static_cast<UChar32>(c), UCHAR_SCRIPT);
}

/// The letters of the modern Latin, Greek and Cyrillic alphabets, without phonetic ones.
Text keyboard_letters() {
  Text letters;
  for (char32_t c = U'A'; c < 0x500; ++c) {
    if (is_letter(c) && (c < 0x180 || c >= 0x386)) letters += c;
  }
  return letters;
}

}  // namespace

std::vector<Text> look_alike_groups(TextView characters) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUSpoofCheckerPointer checker(uspoof_open(&status));
  std::map<Text, Text> by_shape;
  for (const char32_t c : characters) {
    icu::UnicodeString shape;
    uspoof_getSkeletonUnicodeString(checker.getAlias(), 0, to_icu({&c, 1}), shape, &status);
    check_icu(status);
    if (!is_invisible(c)) by_shape[from_icu(shape)] += c;
  }
  std::vector<Text> groups;
  for (const auto& [shape, group] : by_shape) {
    if (group.size() > 1 && std::ranges::max(group) > 0x7F) groups.push_back(group);
  }
  return groups;
}

std::optional<char32_t> nearest_relative(char32_t c, TextView known) {
  Text candidates;
  for (const Text& group : look_alike_groups(c + Text(known))) {
    if (group.front() == c) candidates = group.substr(1);
  }
  const Text parts = normalize({&c, 1}, Normalization::nfd);
  for (std::size_t kept = parts.size() - 1; kept > 0; --kept) {
    candidates += normalize(parts.substr(0, kept), Normalization::nfc).front();
  }
  for (const char32_t letter : {c, parts.front()}) {
    const auto code = static_cast<UChar32>(letter);
    candidates += static_cast<char32_t>(u_isupper(code) != 0 ? u_tolower(code) : u_toupper(code));
  }
  const std::size_t first = candidates.find_first_of(known);
  return first == Text::npos ? std::nullopt : std::optional(candidates[first]);
}

StrayLetterFinder::StrayLetterFinder() {
  for (const Text& group : look_alike_groups(keyboard_letters())) {
    // Homoglyphs of the same case come first: a Cyrillic І is nearer to I than to l.
    for (const bool same_case : {true, false}) {
      for (const char32_t a : group) {
        for (const char32_t b : group) {
          const auto is_upper = [](char32_t c) { return u_isupper(static_cast<UChar32>(c)) != 0; };
          if ((is_upper(a) == is_upper(b)) == same_case)
            homoglyphs_.try_emplace({a, script_of(b)}, b);
        }
      }
    }
  }
}

std::vector<StrayLetterFinder::Stray> StrayLetterFinder::find(TextView word) const {
  std::vector<Stray> strays;
  // A hyphen or a slash may join words of two languages.
  while (!word.empty()) {
    const auto end =
        std::ranges::find_if(word, [](char32_t c) { return !is_letter(c) && !is_mark(c); });
    std::ranges::copy(find_in_run({word.begin(), end}), std::back_inserter(strays));
    word = {end == word.end() ? end : end + 1, word.end()};
  }
  return strays;
}

std::vector<StrayLetterFinder::Stray> StrayLetterFinder::find_in_run(TextView letters) const {
  if (std::ranges::all_of(letters,
                          [&](char32_t c) { return script_of(c) == script_of(letters[0]); })) {
    return {};
  }
  std::map<int, Text> by_script;
  for (const char32_t c : letters) {
    if (is_letter(c) && script_of(c) > USCRIPT_INHERITED) by_script[script_of(c)] += c;
  }
  std::vector<Stray> fewest;
  for (const auto& [script, suspects] : by_script) {
    for (const auto& other : by_script) {
      if (other.first == script) continue;
      std::vector<Stray> strays;
      for (const char32_t c : suspects) {
        const auto homoglyph = homoglyphs_.find({c, other.first});
        if (homoglyph != homoglyphs_.end()) strays.push_back({c, homoglyph->second});
      }
      if (strays.size() == suspects.size() && (fewest.empty() || strays.size() < fewest.size())) {
        fewest = strays;
      }
    }
  }
  return fewest;
}

}  // namespace crnn::data
