#include "data/text/scripts.h"

#include <algorithm>
#include <set>

namespace crnn::data {
namespace {

/// There is a row for each Script, in the enum's order, and a column for each shape. `-` means that
/// the script has no such letter.
constexpr TextView kHomoglyphs[] = {
    U"ABCEHIIJKMNOPSTWXYZ---aceijopqswxyhəƏæÆ-",
    U"АВСЕНІӀЈКМ-ОРЅТԜХҮ-ГПФасеіјорԛѕԝхуһәӘӕӔк",
    U"ΑΒ-ΕΗΙΙ-ΚΜΝΟΡ-Τ-ΧΥΖΓΠΦ-----ο-----------κ",
};
static_assert(kHomoglyphs[0].size() == kHomoglyphs[1].size() &&
              kHomoglyphs[0].size() == kHomoglyphs[2].size());

}  // namespace

std::optional<Script> script_of_letter(char32_t c) {
  const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
  if (!is_letter(c)) return std::nullopt;
  if (within(U'A', U'z') || within(0xC0, 0x2AF) || within(0x1E00, 0x1EFF) ||
      within(0xA722, 0xA7FF)) {
    return Script::latin;
  }
  if (within(0x400, 0x52F) || within(0xA640, 0xA69F)) return Script::cyrillic;
  if (within(0x370, 0x3FF) || within(0x1F00, 0x1FFF)) return Script::greek;
  return std::nullopt;
}

std::optional<char32_t> homoglyph_in(Script script, char32_t c) {
  const std::optional<Script> own = script_of_letter(c);
  if (!own || own == script) return std::nullopt;
  // Only alphabets of the 1930s have this small capital, so no Cyrillic letter turns into it.
  if (c == U'ʙ' && script == Script::cyrillic) return U'в';
  Text parts = normalize({&c, 1}, Normalization::nfd);
  const std::size_t shape = kHomoglyphs[static_cast<int>(*own)].find(parts.front());
  if (shape == TextView::npos) return std::nullopt;
  parts.front() = kHomoglyphs[static_cast<int>(script)][shape];
  const Text homoglyph = normalize(parts, Normalization::nfc);
  return homoglyph.size() == 1 && homoglyph != U"-" ? std::optional(homoglyph.front())
                                                    : std::nullopt;
}

std::optional<char32_t> digit_like(char32_t c) {
  if (c == U'З') return U'3';
  return c == U'О' || c == U'Ο' ? std::optional(U'0') : std::nullopt;
}

Text in_scripts_of(TextView text, TextView characters) {
  std::set<std::optional<Script>> used;
  for (const char32_t c : text) {
    // A look-alike may have been typed on the wrong keyboard layout.
    const bool is_distinct = std::ranges::none_of(
        kScripts, [&](Script other) { return homoglyph_in(other, c).has_value(); });
    if (is_distinct && script_of_letter(c)) used.insert(script_of_letter(c));
  }
  if (used.empty()) return {};
  used.insert(std::nullopt);
  Text kept(characters);
  std::erase_if(kept, [&](char32_t c) { return !used.contains(script_of_letter(c)); });
  return kept;
}

bool mixes_scripts(TextView text) {
  std::optional<Script> before;
  for (const char32_t c : text) {
    if (is_mark(c)) continue;
    const std::optional<Script> script = script_of_letter(c);
    if (before && script && before != script) return true;
    before = script;
  }
  return false;
}

}  // namespace crnn::data
