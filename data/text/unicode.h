#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crnn::data {

/// Text is a sequence of code points everywhere inside the program, and UTF-8 at its edges.
using Text = std::u32string;
using TextView = std::u32string_view;

enum class Normalization { nfc, nfd, none };

bool is_utf8(std::string_view bytes);
/// Empty if `utf8` is malformed.
std::optional<Text> try_from_utf8(std::string_view utf8);
/// Throws InputError if `utf8` is malformed.
Text from_utf8(std::string_view utf8);
/// Each malformed byte becomes U+FFFD.
Text from_any_bytes(std::string_view utf8);
std::string to_utf8(TextView text);

Text normalize(TextView text, Normalization form);
Text to_lower(TextView text);

bool is_space(char32_t c);
/// Whether `c` combines with the character before it.
bool is_mark(char32_t c);
bool is_letter(char32_t c);
bool is_digit(char32_t c);
/// Whether `c` only steers layout, like a joiner or a direction mark, and needs no glyph.
bool is_ignorable(char32_t c);
/// Whether `c` leaves no ink: a space of any kind, a control, or an ignorable character.
bool is_invisible(char32_t c);

/// Without leading and trailing whitespace.
TextView trim(TextView text);
/// The runs between whitespace.
std::vector<TextView> split_words(TextView text);

/// For messages: `'Ё' (U+0401)`, or only the number of a character that has no shape of its own.
std::string quoted(char32_t c);

/// Replaces invalid UTF-8, and each control character but tab and line feed, with `?`, so that the
/// text cannot send commands to a terminal.
std::string printable(std::string_view utf8);

}  // namespace crnn::data

namespace crnn {
// Every layer handles text.
using data::Text;
using data::TextView;
}  // namespace crnn
