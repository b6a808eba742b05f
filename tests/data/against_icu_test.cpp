// The reading path has no ICU. Models were trained, and their text was read, by ICU's rules.

#include <gtest/gtest.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include "data/system/random.h"
#include "data/text/bidi.h"
#include "data/text/icu_string.h"
#include "data/text/look_alikes.h"
#include "data/text/scripts.h"

namespace crnn::data {
namespace {

Text random_text(const std::vector<TextView>& pieces, Random& random) {
  Text text;
  for (auto left = 1 + random.below(8); left > 0; --left)
    text += pieces[random.below(pieces.size())];
  return text;
}

Text reordered_by_icu(TextView text, UBiDiReorderingMode mode) {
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

TEST(AgainstIcu, TwinsAreConfusableAndOfTheScriptAskedFor) {
  constexpr UScriptCode kCodes[] = {USCRIPT_LATIN, USCRIPT_CYRILLIC, USCRIPT_GREEK};
  int homoglyphs = 0;
  for (char32_t c = 0; c < 0x2000; ++c) {
    for (const Script script : kScripts) {
      const std::optional<char32_t> homoglyph = homoglyph_in(script, c);
      if (!homoglyph) continue;
      ++homoglyphs;
      EXPECT_EQ(u_getIntPropertyValue(static_cast<UChar32>(*homoglyph), UCHAR_SCRIPT),
                kCodes[static_cast<int>(script)]);
      EXPECT_EQ(look_alike_groups(Text{c, *homoglyph}).size(), 1)
          << quoted(c) << quoted(*homoglyph);
    }
  }
  EXPECT_GT(homoglyphs, 100);
}

TEST(AgainstIcu, CharactersHaveTheSameProperties) {
  for (char32_t c = 0; c <= 0x10FFFF; ++c) {
    const auto code = static_cast<UChar32>(c);
    UVersionInfo age;
    u_charAge(code, age);
    if (age[0] == 0 || age[0] > 14) continue;  // The libraries may know different versions.
    ASSERT_EQ(is_space(c), u_isUWhiteSpace(code) != 0) << code;
    ASSERT_EQ(is_letter(c), u_isalpha(code) != 0) << code;
    ASSERT_EQ(is_mark(c), (U_GET_GC_MASK(code) & U_GC_M_MASK) != 0) << code;
    ASSERT_EQ(is_ignorable(c), u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0)
        << code;
  }
}

TEST(AgainstIcu, TextHasTheSameNormalFormsAndLowerCase) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2& nfc = *icu::Normalizer2::getNFCInstance(status);
  const icu::Normalizer2& nfd = *icu::Normalizer2::getNFDInstance(status);
  Random random{1};
  for (int trial = 0; trial < 20'000; ++trial) {
    const Text text =
        random_text({U"a",      U"Й",      U"И",      U"\u0306", U"\u0301", U"\u0323", U"\u0483",
                     U"\u0345", U"ᾂ",      U"Σ",      U"Ω",      U"\u2126", U"İ",      U" ",
                     U".",      U"’",      U"한",     U"\u1112", U"\u1161", U"\u11AB", U"\u0958",
                     U"\u093C", U"\u09CB", U"\u0344", U"ا",      U"\u0653", U"\u0651", U"\u200D"},
                    random);
    ASSERT_EQ(normalize(text, Normalization::nfc), from_icu(nfc.normalize(to_icu(text), status)));
    ASSERT_EQ(normalize(text, Normalization::nfd), from_icu(nfd.normalize(to_icu(text), status)));
    ASSERT_EQ(to_lower(text), from_icu(to_icu(text).toLower(icu::Locale::getRoot())));
  }
}

// ICU does not pair brackets on the way back, and gives `(abc (ab` for `abc (ab)`. So only the
// lines that it restores must come out alike.
TEST(AgainstIcu, MixedLinesHaveTheSameOrder) {
  Random random{1};
  int restored = 0;
  for (int trial = 0; trial < 50'000; ++trial) {
    const Text reading =
        random_text({U"שלום ", U"של",    U"كتاب ", U"كِتَ",    U" ",      U"abc ", U"PDF",
                     U"12 ",   U"3.5",   U"40% ",  U"١٢ ",   U"۱۲",     U"-",    U", ",
                     U"(של) ", U"(ab) ", U"(12) ", U"«كت» ", U"\u200C", U": "},
                    random);
    if (!runs_right_to_left(reading, Direction::rtl)) continue;
    const Text display = reordered_by_icu(reading, UBIDI_REORDER_DEFAULT);
    ASSERT_EQ(to_display_order(reading, Direction::rtl), display);
    // Two such words around a number look the same in either order, and pairing picks the other.
    if (reading.find(U"(ab)") != reading.rfind(U"(ab)")) continue;
    if (reordered_by_icu(display, UBIDI_REORDER_INVERSE_LIKE_DIRECT) != reading) continue;
    ASSERT_EQ(to_reading_order(display, Direction::rtl), reading);
    ++restored;
  }
  EXPECT_GT(restored, 20'000);
  EXPECT_TRUE(survives_display(U"שלום abc (ab)", Direction::rtl));
}

}  // namespace
}  // namespace crnn::data
