#include "data/text/languages.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <utf8proc.h>

#include "data/system/input_error.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace {

struct Language {
  std::string_view code;
  std::string_view long_code;
  std::string_view script;
  std::string_view name;
  std::string_view letters;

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

}  // namespace

Text letters_of_languages(std::string_view codes) {
  // Tesseract joins its languages with +.
  std::string list(codes);
  std::ranges::replace(list, '+', ',');
  Text letters;
  for (const std::string_view typed : split(list, ',')) {
    const std::size_t before = letters.size();
    for (const Language& language : kLanguages) {
      if (!language.is_called(without_region(strip(typed)))) continue;
      letters += from_utf8(language.letters);
      // Proper names use letters that a language's own words lack, and older print has the long s.
      if (language.script == "Latn") letters += U"abcdefghijklmnopqrstuvwxyzſ";
    }
    if (letters.size() == before) refuse(strip(typed));
  }
  for (const char32_t c : Text(letters)) {
    letters += static_cast<char32_t>(utf8proc_toupper(static_cast<utf8proc_int32_t>(c)));
    if (c == U'ı') letters += U'İ';
  }
  return letters + normalize(letters, Normalization::nfd);
}

}  // namespace crnn::data
