#include "data/synth/everyday.h"

#include <map>
#include <vector>

#include <unicode/locid.h>
#include <unicode/uchar.h>

#include "data/text/icu_string.h"

namespace crnn::data {
namespace {

/// The grammar of everyday lines. In a pattern, `9` is any digit, and `{name}` is one of the
/// patterns of that rule or a built-in: `word`, `ascii` (an ASCII word), `letter` (of a word), `A`
/// or `a` (an ASCII letter).
/// `{NAME}` gives the text in capitals, and `{Name}` capitalises each word.
const std::map<TextView, std::vector<TextView>>& rules() {
  // clang-format off
  static const std::map<TextView, std::vector<TextView>> kRules = {
      {U"line", {U"{field}", U"{field}", U"{field}", U"{web}", U"{web}", U"{web}", U"{web}",
                 U"{web}", U"{address}", U"{ADDRESS}", U"{sum}",
                 U"{field} {field}", U"{name} {field}", U"{name} {price}", U"{name}: {field}",
                 U"{name} : {field}", U"{name}:{field}", U"{name}: {web}", U"{field} {name}",
                 U"{name} 9 {price} {price}", U"{words} {field} {words}", U"{name} ({field})",
                 U"{name}{leader}{page}", U"{name} {leader} {page}", U"{name}{leader}{price}",
                 U"{Word} {page}", U"{words} {page} {words}", U"{bullet} {name}",
                 U"{stars} {name} {stars}", U"{name} & {name}", U"{name}/{name}", U"{name} - {name}", U"{name} · {name}",
                 U"{name}:", U"({name})", U"© {year} {Word}® {Word}", U"{Word}™ {word}"}},
      {U"name", {U"{WORDS}", U"{WORDS}", U"{Words}", U"{Word} {words}", U"{Word}"}},
      {U"words", {U"{word}", U"{word}", U"{word} {word}", U"{word} {word} {word}"}},
      {U"field", {U"{number}", U"{number}", U"{price}", U"{price}", U"{date}", U"{code}", U"{code}",
                  U"{phone}", U"{measure}"}},
      {U"number", {U"9", U"99", U"999", U"9999", U"999999", U"9999999999999", U"9.9", U"99,9", U"9,999",
                   U"99 999", U"9,999,999", U"9.999,99", U"99%", U"9.99%", U"(9%)", U"-99", U"+9.9",
                   U"(99)", U"[99]", U"99-99", U"99–99", U"9/9", U"9.9.9", U"#9999", U"№ 99", U"№999", U"§ 99",
                   U"9 + 9 = 99", U"<99", U">9.9", U"~99", U"9^9", U"9½", U"9¼", U"9¾"}},
      {U"measure", {U"99 × 99", U"99x99", U"99 °C", U"99°", U"9.9 ± 9.9", U"99 {unit}", U"999{unit}",
                    U"9.9{UNIT}", U"{word} 9999{letter}."}},
      {U"sum", {U"9 x {amount} = {amount}", U"{a} = 99", U"{a}{a}=9.9", U"99 ± 9", U"±9.9%", U"{name} = {field}",
                U"{a} {relation} 9.9", U"{a} {relation} 99, {a} {relation} 9", U"{Word} → {word}"}},
      {U"relation", {U"≤", U"≥", U"≠", U"≈", U"<", U">"}},
      {U"unit", {U"kg", U"g", U"ml", U"l", U"cm", U"mm", U"km", U"m²", U"m³", U"μm", U"μg", U"pcs", U"oz", U"h"}},
      {U"price", {U"{amount}", U"{amount}", U"{amount}", U"{currency}{amount}", U"{currency}{amount}",
                  U"{currency} {amount}", U"{amount} {currency}", U"{currency}9999", U"-{amount}",
                  U"9 x {amount}", U"9 X {amount}", U"9 @ {amount}", U"{A}{A} {amount}",
                  U"{A}{A}{amount}", U"{amount} {A}", U"{amount}*", U"({amount})"}},
      {U"amount", {U"9.99", U"99.99", U"99.90", U"9.00", U"0.99", U"999.99", U"9,99", U"99,99", U"9,999.00"}},
      {U"currency", {U"$", U"$", U"€", U"€", U"£", U"£", U"¥", U"₽", U"₴", U"₹", U"¢"}},
      {U"date", {U"{day}/{day}/{year}", U"{day}.{day}.{year}", U"{year}-{day}-{day}", U"{day}-{day}-99",
                 U"{day}/{day}/99", U"{day} {Word} {year}", U"{Word} 9, {year}", U"{day}:99",
                 U"{day}:99–{day}:99", U"{day}:99:99", U"9:99 {A}M", U"{day}/{day}/{year} {day}:99", U"{year}–{year}"}},
      {U"day", {U"09", U"19", U"29"}},
      {U"year", {U"1999", U"2099"}},
      {U"phone", {U"+9 (999) 999-99-99", U"(999) 999-9999", U"99-9999 9999", U"+99 99 9999999",
                  U"999-9999999", U"99 99 99 99 99"}},
      {U"code", {U"{A}{A}-9999-{A}{A}", U"{A}{A}999999", U"{A}999", U"999999-{A}", U"({A}{A}99999-{A})",
                 U"{x}{x}{x}{x}{x}{x}", U"{x}{x}{x}{x}-{x}{x}{x}{x}", U"{A}{A}{A}", U"{A}{A}{A}{A}",
                 U"{A}{A}9 9{A}{A}", U"{A}/{A}", U"{A}.{A}.", U"{a}{a}9{a}99{a}", U"v9.9.99",
                 U"{A}{A}{A}/99/9999", U"****9999", U"999-9-99-999999-9", U"{x}{x}{x}{x}",
                 U"{A}9{A}{A}", U"{A}9{A} 9{A}9", U"{Word} {x}{x}", U"0x{hex}{hex}{hex}{hex}{hex}{hex}"}},
      {U"x", {U"9", U"{A}"}},
      {U"hex", {U"9", U"9", U"9", U"9", U"9", U"9", U"9", U"9", U"A", U"B", U"C", U"D", U"E", U"F"}},
      {U"address", {U"99 {Word} {Word}", U"{Word} {Word}, 99", U"99999 {Word}", U"{Word}, {A}{A} 99999",
                    U"{Word}. 99, {Word} {Word} 9/99,", U"{Word} 99{letter}, {word}. 9", U"{Word} {Word}, 9{letter}", U"99999 {Word}, {Word}."}},
      {U"web", {U"{user}@{host}", U"{user}@{host}", U"www.{host}", U"{url}", U"{url}/{path}",
                U"{url}/{path}", U"{url}/{ascii}?{ascii}=99&{a}{a}={ascii}", U"{url}/{ascii}#{ascii}",
                U"www.{host}/~{path}", U"/{ascii}/{path}", U"{A}:\\{Ascii}\\{ascii}\\{file}", U"{file}",
                U"199.9.9.99:9999", U"#{ascii} @{user}", U"{ascii}_{ascii}()", U"{ascii}{Ascii}[9];",
                U"<{ascii}>", U"{ascii} = \"{ascii}\"", U"{ascii} | {ascii}", U"`{ascii}`", U"{WEB}", U"{program}",
                U"{program}"}},
      {U"program", {U"{ascii} __{ascii}__({ascii}):", U"{ascii}::{ascii} << {ascii};", U"{a} >> 9",
                    U"{ascii} -{a} --{ascii}", U"{ascii} -{a}{a} *.{type}", U"{ascii}->{ascii} != {a}[{a}]",
                    U"({a} <= 99 && {a} == 9)", U"${ASCII}/{ascii}", U"{a} += '{ascii}';"}},
      {U"url", {U"https://www.{host}", U"https://{host}", U"http://{host}"}},
      {U"host", {U"{ascii}.{domain}", U"{ascii}.{domain}", U"{ascii}.{ascii}.{domain}",
                 U"{ascii}-{ascii}.{domain}"}},
      {U"domain", {U"com", U"com", U"org", U"net", U"edu", U"info", U"{a}{a}", U"co.{a}{a}"}},
      {U"user", {U"{ascii}", U"{ascii}.{ascii}", U"{a}.{ascii}", U"{ascii}_{ascii}9", U"{ascii}99"}},
      {U"path", {U"{ascii}", U"{ascii}/{file}", U"{file}", U"9999/{ascii}-{ascii}/"}},
      {U"file", {U"{ascii}.{type}", U"{ascii}_{ascii}.{type}", U"{ascii}_{a}9.{type}"}},
      {U"type", {U"html", U"pdf", U"docx", U"jpg", U"txt", U"{a}{a}{a}"}},
      {U"leader", {U"....", U".......", U"..........", U"...............", U"..........{leader}",
                   U" . . . ", U" . . . . . "}},
      {U"page", {U"9", U"99", U"999"}},
      {U"bullet", {U"•", U"-", U"*", U"9.", U"9.9", U"9)", U"{a})", U"({a})", U"{A}."}},
      {U"stars", {U"*", U"**", U"***", U"-", U"--", U"=="}},
  };
  // clang-format on
  return kRules;
}

Text expand(TextView pattern, const WordSupply& words, Random& random);

Text apply_rule(TextView name, const WordSupply& words, Random& random) {
  const Text rule = to_lower(name);
  Text text;
  if (rule == U"word") {
    text = words.any();
  } else if (rule == U"letter") {
    text = words.any().substr(0, 1);
  } else if (rule == U"ascii") {
    text = words.ascii();
  } else if (rule == U"a") {
    text += static_cast<char32_t>(U'a' + random.below(26));
  } else {
    text = expand(random.pick(rules().at(rule)), words, random);
  }
  if (name == rule) return text;
  return name.back() == rule.back() ? capitalized(text) : in_capitals(text);
}

Text expand(TextView pattern, const WordSupply& words, Random& random) {
  Text text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == U'{') {
      const std::size_t end = pattern.find(U'}', i);
      text += apply_rule(pattern.substr(i + 1, end - i - 1), words, random);
      i = end;
    } else {
      text += pattern[i] == U'9' ? static_cast<char32_t>(U'0' + random.below(10)) : pattern[i];
    }
  }
  return text;
}

}  // namespace

Text everyday_line(const WordSupply& words, Random& random) {
  const Text line = expand(U"{line}", words, random);
  Text spaced_once;
  for (const TextView word : split_words(line)) {
    spaced_once += (spaced_once.empty() ? U"" : U" ") + Text(word);
  }
  return spaced_once;
}

Text in_capitals(TextView text) {
  // The Greek locale drops Greek accents, and treats other scripts as the default locale does.
  return from_icu(to_icu(text).toUpper(icu::Locale("el")));
}

Text capitalized(TextView text) {
  Text result(text);
  for (std::size_t i = 0; i < result.size(); ++i) {
    if (i > 0 && text[i - 1] != U' ') continue;
    result[i] = static_cast<char32_t>(u_totitle(static_cast<UChar32>(text[i])));
  }
  return result;
}

}  // namespace crnn::data
