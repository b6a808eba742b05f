#include "data/synth/line_style.h"

#include <algorithm>

#include <unicode/uchar.h>
#include <unicode/uscript.h>

namespace crnn::data {
namespace {

char32_t capital_of(char32_t c) {
  return static_cast<char32_t>(u_toupper(static_cast<UChar32>(c)));
}

/// Whether the line can be set in small capitals. It must start with a full capital, which shows
/// that the others are small. Only Latin qualifies: Greek capitals drop their accents, and most
/// Cyrillic lower-case letters look like small capitals already.
bool suits_small_capitals(const TypesetLine& line) {
  const Text& text = line.text;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char32_t capital = capital_of(text[i]);
    const auto code = static_cast<UChar32>(text[i]);
    if (u_islower(code) == 0) continue;
    if (u_getIntPropertyValue(code, UCHAR_SCRIPT) != USCRIPT_LATIN ||
        u_tolower(static_cast<UChar32>(capital)) != code || capital == text[i] ||
        !line.fonts[i]->covers({&capital, 1})) {
      return false;
    }
  }
  return u_isupper(static_cast<UChar32>(text.front())) != 0;
}

/// Forms ask for a name in capitals, or for a number.
bool suits_comb(TextView text) {
  return text.size() >= 3 && text.size() <= 16 && std::ranges::all_of(text, [](char32_t c) {
           const auto code = static_cast<UChar32>(c);
           return u_isupper(code) != 0 || u_isdigit(code) != 0 || c == U' ' || c == U'-';
         });
}

/// Widens about half of the spaces.
std::map<std::size_t, Gap> choose_gaps(TextView text, Random& random) {
  using enum Gap::Rule;
  const Gap::Rule rule = random.pick(std::vector{none, none, divider, divider, blank});
  std::map<std::size_t, Gap> gaps;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == U' ' && random.chance(0.5))
      gaps[i] = {random.uniform(0.8, random.chance(0.2) ? 6 : 2.5), rule};
  }
  return gaps;
}

}  // namespace

bool is_alphabetic(TextView text) {
  return std::ranges::all_of(text, [](char32_t c) {
    const int script = u_getIntPropertyValue(static_cast<UChar32>(c), UCHAR_SCRIPT);
    return script == USCRIPT_COMMON || script == USCRIPT_INHERITED || script == USCRIPT_LATIN ||
           script == USCRIPT_CYRILLIC || script == USCRIPT_GREEK;
  });
}

LineStyle choose_print_style(const TypesetLine& line, double variety, Random& random) {
  const auto happens = [&](double probability) { return random.chance(probability * variety); };
  LineStyle style;
  if (random.chance(0.5)) style.word_spacing = random.uniform(0, 0.4);
  if (!is_alphabetic(line.text)) return style;
  if (happens(0.1) && suits_comb(line.text)) {
    const double height = random.chance(0.7) ? random.uniform(1.25, 1.5) : random.uniform(0.3, 0.7);
    return {.comb =
                Comb{random.uniform(1, 1.6), height, 100 + static_cast<int>(random.below(156))}};
  }
  if (happens(0.06)) style.gaps = choose_gaps(line.text, random);
  style.raised_endings = happens(0.3);
  if (happens(0.15)) style.stretch = random.uniform(0.7, 1.25);
  style.old_style_figures = happens(0.2);
  style.small_capitals = happens(0.08) && suits_small_capitals(line);
  if (happens(0.06)) {
    style.letter_spacing = random.uniform(0.03, random.chance(0.3) ? 0.55 : 0.25);
    style.word_spacing += style.letter_spacing;
  } else if (happens(0.06)) {
    style.letter_spacing = random.uniform(-0.04, 0);
  }
  return style;
}

LineStyle choose_hand_style(const TypesetLine& line, Random& random) {
  LineStyle style{.word_spacing = random.uniform(0.05, 0.4),
                  .stretch = random.uniform(0.8, 1.3),
                  .slant = random.uniform(-0.25, 0.3)};
  if (!is_alphabetic(line.text)) return style;
  style.cursive_cyrillic = random.chance(0.7);
  // Other scripts have loops so small that a pen would fill them in.
  style.retraced = random.chance(0.75);
  style.joined = random.chance(0.75);
  if (style.joined && random.chance(0.5)) style.letter_spacing = random.uniform(0, 0.08);
  return style;
}

LineSize estimate_size(const TypesetLine& line) {
  constexpr float kUsualBody = 0.5;
  const LineStyle& style = line.style;
  double length = 0;
  std::vector<float> tops;
  std::vector<float> advances;
  for (std::size_t i = 0; i < line.text.size(); ++i) {
    const char32_t c = line.text[i];
    const Setting setting = setting_of(line, i);
    const double scale = setting.scale;
    const GlyphMetrics& glyph = line.fonts[i]->glyphs.at(setting.drawn);
    length +=
        style.comb ? style.comb->width : scale * style.stretch * glyph.advance + setting.spacing;
    if (u_isalnum(static_cast<UChar32>(c)) == 0) continue;
    tops.push_back(scale * glyph.top);
    advances.push_back(glyph.advance);
  }
  auto letters = static_cast<double>(line.text.size());
  if (tops.empty()) return {length, kUsualBody, letters};
  std::ranges::sort(advances);
  for (const float advance : advances) {
    if (advance > 1.25 * advances[advances.size() / 2]) letters += 0.7;
  }
  std::ranges::sort(tops);
  // Ascenders and accents raise many tops, but hold little of the ink.
  const double low = tops[tops.size() / 5];
  const double middle = tops[tops.size() / 2];
  return {length, std::clamp(0.7 * low + 0.3 * middle, 0.15, 1.0), letters};
}

}  // namespace crnn::data
