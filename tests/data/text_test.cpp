#include <filesystem>

#include <rapidcheck.h>

#include "data/system/file.h"
#include "data/text/bidi.h"
#include "data/text/character_names.h"
#include "data/text/charset.h"
#include "data/text/edits.h"
#include "data/text/metrics.h"
#include "data/text/presets.h"
#include "data/text/text_file.h"
#include "tests/support/expect.h"

namespace crnn::data {
namespace {

using namespace std::string_literals;

std::size_t distance_by_definition(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty()) return a.size() + b.size();
  return std::min({distance_by_definition(a.substr(1), b) + 1,
                   distance_by_definition(a, b.substr(1)) + 1,
                   distance_by_definition(a.substr(1), b.substr(1)) + (a[0] != b[0])});
}

TEST(Metrics, EditDistanceMatchesItsDefinition) {
  EXPECT_TRUE(rc::check([] {
    const auto word =
        rc::gen::resize(6, rc::gen::container<std::string>(rc::gen::element('a', 'b', 'c')));
    const std::string a = *word;
    const std::string b = *word;
    RC_ASSERT(edit_distance(a, b) == distance_by_definition(a, b));
  }));
}

TEST(Metrics, RatesAreTotalsOverTotalsInCodePoints) {
  Scores scores;
  scores.add(U"ёж и уж", U"еж и уж!");
  scores.add(U"𝔸", U"𝔸");
  EXPECT_DOUBLE_EQ(scores.cer(), 2.0 / 8);
  EXPECT_DOUBLE_EQ(scores.wer(), 2.0 / 4);
  EXPECT_DOUBLE_EQ(scores.accuracy(), 0.5);
  EXPECT_DOUBLE_EQ(scores.norm_ed(), (1 - 2.0 / 8 + 1) / 2);
}

TEST(Unicode, Utf8RoundTripsAndRefusesWhatIsMalformed) {
  EXPECT_EQ(from_utf8("aя€𝔸"), U"aя€𝔸");
  EXPECT_EQ(to_utf8(U"aя€𝔸"), "aя€𝔸");
  for (const char* bad : {"\xD0", "\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"}) {
    EXPECT_FALSE(try_from_utf8(bad));
  }
}

TEST(Unicode, LabelsAreTrimmedAndNormalisedButNotOtherwiseEdited) {
  EXPECT_EQ(canonical_label(U" e\u0301  \u200Cx\u00A0\n", {}), U"é  \u200Cx");
  EXPECT_EQ(canonical_label(U"Й", {Normalization::nfd, Direction::ltr, true}), U"и\u0306");
  EXPECT_EQ(canonical_label(U"e\u0301", {Normalization::none}), U"e\u0301");
}

TEST(Unicode, ACharsetThatNfcCouldLeaveIsNotNormalised) {
  EXPECT_EQ(normalization_for(U"abй"), Normalization::nfc);
  EXPECT_EQ(normalization_for(U"и\u0306"), Normalization::none);
  EXPECT_EQ(normalization_for(U"\u0958"), Normalization::none);
}

TEST(Unicode, InvisibleCharactersAreDescribedByName) {
  EXPECT_EQ(describe(U'Ё'), "'Ё' (U+0401) CYRILLIC CAPITAL LETTER IO");
  EXPECT_EQ(describe(U'\u200C'), "ZERO WIDTH NON-JOINER (U+200C)");
}

TEST(Charset, NoCharacterIsSpecialAndTheLastDuplicateCounts) {
  const Charset charset(U"9-a]\\^a");
  EXPECT_EQ(charset.classes(), 8);
  EXPECT_EQ(charset.encode(U"^-a\\"), (std::vector{6, 2, 7, 5}));
  EXPECT_EQ(charset.decode(std::vector{3, 7, 4}), U"aa]");
  EXPECT_FALSE(charset.contains(U'A'));
}

TEST(Charset, PresetsAreNormalisedAndHaveNoDuplicates) {
  for (const auto& [name, characters] : charset_presets()) {
    EXPECT_EQ(merge_characters({}, characters), characters) << name;
    EXPECT_EQ(normalization_for(characters), Normalization::nfc) << name;
    if (name != "cyrillic") continue;
    for (const char32_t c : TextView(U"ёЁґЇўђЋѓәҒңӨһҷ")) EXPECT_NE(characters.find(c), Text::npos);
  }
}

TEST(Bidi, DisplayOrderKeepsNumbersAndMirrorsBrackets) {
  EXPECT_EQ(to_display_order(U"אב 12 (ג)", Direction::rtl), U"(ג) 12 בא");
  EXPECT_EQ(to_reading_order(U"(ג) 12 בא", Direction::rtl), U"אב 12 (ג)");
  EXPECT_EQ(to_display_order(U"abc.", Direction::rtl), U"abc.");
  EXPECT_EQ(to_display_order(U"אב", Direction::ltr), U"אב");
}

std::string read_back(const std::string& bytes, const std::string& encoding = "auto") {
  const auto path = std::filesystem::path(testing::TempDir()) / "crnn-text-test.txt";
  write_file_atomically(path, bytes);
  return read_text_file(path, encoding);
}

TEST(TextFile, MarksAndLineEndsMakeNoDifference) {
  EXPECT_EQ(read_back("\xEF\xBB\xBFя\r\nb\rc"), "я\nb\nc");
  EXPECT_EQ(read_back("\xFF\xFE\x4F\x04\r\0\n\0"s), "я\n");
  EXPECT_EQ(read_back("\xFE\xFF\x04\x4F"), "я");
}

TEST(TextFile, ALegacyEncodingIsNeverGuessed) {
  EXPECT_TRUE(refuses([] { read_back("a\n\xE4\xE0"); }, ":2: the text is not valid UTF-8"));
  EXPECT_EQ(read_back("\xE4\xE0", "windows-1251"), "да");
  EXPECT_EQ(read_back("\xC4\xC1", "koi8-r"), "да");
  // These bytes are valid UTF-8 too.
  EXPECT_EQ(read_back("\xD1\xA7\xD0\xA3", "gbk"), "学校");
  EXPECT_EQ(read_back("\xEF\xBB\xBFда", "koi8-r"), "да");
  EXPECT_EQ(read_back("+/v8"), "+/v8");
}

}  // namespace
}  // namespace crnn::data
