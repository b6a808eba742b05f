#include "data/text/languages.h"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>
#include <utf8proc.h>

#include "data/system/input_error.h"
#include "data/text/charset.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace {

struct Language {
  std::string_view code;
  std::string_view long_code;
  std::string_view script;
  std::string_view name;
  std::string_view letters;

  /// Proper names use Latin letters that a language's own words lack.
  Text all_letters() const {
    return merge_characters(from_utf8(letters),
                            script == "Latn" ? U"abcdefghijklmnopqrstuvwxyz" : U"");
  }

  /// `wanted` is in lower case.
  bool is_called(std::string_view wanted) const {
    return std::ranges::any_of(std::array{code, long_code}, [&](std::string_view own) {
      return !own.empty() &&
             (wanted == own || wanted == fmt::format("{}-{}", own, ascii_lower(script)));
    });
  }
};

constexpr Language kLanguages[] = {
#include "data/text/language_table.inc"
};

/// Puts a language tag in lower case and drops its region, as in `pt-BR` or `pt_BR`, which does not
/// affect the letters.
std::string without_region(std::string_view typed) {
  std::string tag = ascii_lower(typed);
  std::ranges::replace(tag, '_', '-');
  if (tag.size() > 3 && tag[tag.size() - 3] == '-') tag.resize(tag.size() - 3);
  return tag;
}

/// Library catalogues have ISO 639-2 codes of their own for some languages, such as `ger`.
std::string with_terminology_code(std::string tag) {
  static const std::map<std::string, std::string_view> kBibliographic = {
      {"alb", "sqi"}, {"arm", "hye"}, {"baq", "eus"}, {"bur", "mya"}, {"cze", "ces"},
      {"dut", "nld"}, {"fre", "fra"}, {"geo", "kat"}, {"ger", "deu"}, {"gre", "ell"},
      {"ice", "isl"}, {"mac", "mkd"}, {"mao", "mri"}, {"may", "msa"}, {"per", "fas"},
      {"rum", "ron"}, {"slo", "slk"}, {"tib", "bod"}, {"wel", "cym"}};
  const auto found = kBibliographic.find(tag.substr(0, tag.find('-')));
  if (found != kBibliographic.end()) tag.replace(0, found->first.size(), found->second);
  return tag;
}

[[noreturn]] void refuse(std::string_view typed) {
  const auto* named =
      std::ranges::find(kLanguages, ascii_lower(typed),
                        [](const Language& language) { return ascii_lower(language.name); });
  throw InputError(fmt::format("'{}' is not the code of a language whose letters are known", typed),
                   named == std::end(kLanguages)
                       ? "give codes such as fr,de or fra,deu; for Chinese, Japanese, Korean or "
                         "another that is not listed, allow the characters themselves"
                       : fmt::format("for {}, write {}", named->name, named->code));
}

Text with_capitals(TextView letters) {
  Text both(letters);
  for (const char32_t c : letters) {
    both += static_cast<char32_t>(utf8proc_toupper(static_cast<utf8proc_int32_t>(c)));
    if (c == U'ı') both += U'İ';
  }
  return both;
}

}  // namespace

Text letters_of_languages(std::string_view codes) {
  // Tesseract joins its languages with +.
  std::string list(codes);
  std::ranges::replace(list, '+', ',');
  Text letters;
  for (const std::string_view typed : split(list, ',')) {
    const std::size_t before = letters.size();
    const std::string tag = with_terminology_code(without_region(strip(typed)));
    for (const Language& language : kLanguages) {
      if (!language.is_called(tag)) continue;
      letters += language.all_letters();
      if (language.script == "Latn") letters += U'ſ';  // For older print.
    }
    if (letters.size() == before) refuse(strip(typed));
  }
  letters = with_capitals(letters);
  return letters + normalize(letters, Normalization::nfd);
}

Text letters_of_likeliest_languages(TextView text) {
  struct Fit {
    std::ptrdiff_t covered = 0;
    Text letters;
  };
  std::map<std::string_view, Fit> by_script;
  for (const Language& language : kLanguages) {
    Text letters = with_capitals(language.all_letters());
    const auto covered = std::ranges::count_if(
        text, [&](char32_t c) { return is_letter(c) && letters.find(c) != Text::npos; });
    if (Fit& best = by_script[language.script];
        covered > best.covered || (covered == best.covered && letters.size() < best.letters.size()))
      best = {covered, std::move(letters)};
  }
  Text all;
  for (const auto& [script, fit] : by_script) all += fit.letters;
  return all;
}

}  // namespace crnn::data
