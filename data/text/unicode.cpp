#include "data/text/unicode.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <ranges>

#include <fmt/format.h>
#include <utf8proc.h>

#include "data/system/input_error.h"

// This is built on utf8proc, because ICU's data is twice the size limit of the reading library.

namespace crnn::data {
namespace {

using CodePoint = utf8proc_int32_t;

/// The code point at `position`, which moves past it. Negative if the bytes are malformed.
CodePoint next_code_point(std::string_view utf8, std::size_t& position) {
  CodePoint c = static_cast<unsigned char>(utf8[position]);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(&utf8[position]);
  position +=
      c < 0x80 ? 1
               : std::max<std::ptrdiff_t>(1, utf8proc_iterate(bytes, utf8.size() - position, &c));
  return c;
}

bool in_categories(char32_t c, utf8proc_category_t first, utf8proc_category_t last) {
  const utf8proc_category_t category = utf8proc_category(static_cast<CodePoint>(c));
  return category >= first && category <= last;
}

bool is_control(char32_t c) {
  return in_categories(c, UTF8PROC_CATEGORY_CC, UTF8PROC_CATEGORY_CC);
}

/// Whether the first character, past any marks and apostrophes, is a letter that has a case.
bool starts_cased(auto characters) {
  const auto first = std::ranges::find_if(characters, [](char32_t c) {
    const bool takes_no_space =
        is_mark(c) && !in_categories(c, UTF8PROC_CATEGORY_MC, UTF8PROC_CATEGORY_MC);
    return !takes_no_space && !is_ignorable(c) &&
           TextView(U"'.:^`\u00B7\u1FBD\u1FBF\u2018\u2019").find(c) == TextView::npos;
  });
  return first != characters.end() &&
         in_categories(*first, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LT);
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  CodePoint c = 0;
  for (std::size_t i = 0; i < bytes.size() && c >= 0;) c = next_code_point(bytes, i);
  return c >= 0;
}

std::optional<Text> try_from_utf8(std::string_view utf8) {
  Text text;
  text.reserve(std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; }));
  for (std::size_t i = 0; i < utf8.size();) {
    const CodePoint c = next_code_point(utf8, i);
    if (c < 0) return std::nullopt;
    text.push_back(static_cast<char32_t>(c));
  }
  return text;
}

Text from_utf8(std::string_view utf8) {
  if (auto text = try_from_utf8(utf8)) return *std::move(text);
  throw InputError(fmt::format("'{}' is not UTF-8 text", utf8.substr(0, 60)), "save it as UTF-8");
}

Text from_any_bytes(std::string_view utf8) {
  Text text;
  for (std::size_t i = 0; i < utf8.size();) {
    const CodePoint c = next_code_point(utf8, i);
    text.push_back(c < 0 ? U'\uFFFD' : static_cast<char32_t>(c));
  }
  return text;
}

std::string to_utf8(TextView text) {
  constexpr CodePoint kReplacement = 0xFFFD;
  std::string utf8;
  for (const char32_t character : text) {
    const auto c = static_cast<CodePoint>(character);
    std::array<std::uint8_t, 4> bytes{};
    const auto count =
        utf8proc_encode_char(utf8proc_codepoint_valid(c) ? c : kReplacement, bytes.data());
    utf8.append(bytes.begin(), bytes.begin() + count);
  }
  return utf8;
}

Text normalize(TextView text, Normalization form) {
  // Nothing composes or decomposes below the first accented letter.
  if (form == Normalization::none ||
      std::ranges::all_of(text, [](char32_t c) { return c < 0xC0; })) {
    return Text(text);
  }
  const auto options = static_cast<utf8proc_option_t>(
      UTF8PROC_STABLE | (form == Normalization::nfc ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE));
  const std::string utf8 = to_utf8(text);
  constexpr std::size_t kLongestDecomposition = 4;
  std::vector<CodePoint> points(kLongestDecomposition * text.size());
  const auto count =
      utf8proc_decompose(reinterpret_cast<const std::uint8_t*>(utf8.data()), std::ssize(utf8),
                         points.data(), std::ssize(points), options);
  return {points.begin(), points.begin() + utf8proc_normalize_utf32(points.data(), count, options)};
}

Text to_lower(TextView text) {
  Text lower;
  for (std::size_t i = 0; i < text.size(); ++i) {
    // These are Unicode's two exceptions to a fixed one-to-one mapping of letters.
    if (text[i] == U'İ') {
      lower += U"i\u0307";
    } else if (text[i] == U'Σ' && starts_cased(std::views::reverse(text.substr(0, i))) &&
               !starts_cased(text.substr(i + 1))) {
      lower += U'ς';
    } else {
      lower += static_cast<char32_t>(utf8proc_tolower(static_cast<CodePoint>(text[i])));
    }
  }
  return lower;
}

bool is_space(char32_t c) {
  return (c >= U'\t' && c <= U'\r') || c == 0x85 ||
         in_categories(c, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

bool is_mark(char32_t c) {
  return in_categories(c, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_ME);
}

bool is_digit(char32_t c) {
  return in_categories(c, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_ND);
}

bool is_letter(char32_t c) {
  return in_categories(c, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO);
}

bool is_ignorable(char32_t c) {
  return utf8proc_get_property(static_cast<CodePoint>(c))->ignorable != 0;
}

bool is_invisible(char32_t c) {
  return is_space(c) || is_ignorable(c) || is_control(c);
}

TextView trim(TextView text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<TextView> split_words(TextView text) {
  std::vector<TextView> words;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && !is_space(text[i])) continue;
    if (i > start) words.push_back(text.substr(start, i - start));
    start = i + 1;
  }
  return words;
}

std::string quoted(char32_t c) {
  const std::string code = fmt::format("U+{:04X}", static_cast<std::uint32_t>(c));
  return is_invisible(c) || is_mark(c) ? code : fmt::format("'{}' ({})", to_utf8({&c, 1}), code);
}

std::string printable(std::string_view utf8) {
  std::string safe;
  for (std::size_t i = 0; i < utf8.size();) {
    const std::size_t start = i;
    const CodePoint c = next_code_point(utf8, i);
    const bool harmful = c < 0 || (is_control(c) && c != '\t' && c != '\n');
    safe += harmful ? "?" : utf8.substr(start, i - start);
  }
  return safe;
}

}  // namespace crnn::data
