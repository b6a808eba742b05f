#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "data/text/unicode.h"

// Text that is already UTF-8.

namespace crnn::data {

/// Removes any byte-order mark, and converts line ends to `\n`.
std::string in_plain_form(std::string text);

/// Reads a UTF-8 file, and applies `in_plain_form`. Throws InputError.
std::string read_utf8_file(const std::filesystem::path& path);

/// A charset file's characters, in order. Line breaks are not characters; spaces are.
Text parse_charset_file(std::string_view text, const std::string& source);

/// The pieces between separators; one more than there are separators.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Takes a line, and its line end, off the front of `text`.
std::string_view take_line(std::string_view& text);

/// Without spaces and tabs at either end.
std::string_view strip(std::string_view text);

/// Puts the cell in double quotes, and doubles any quotes inside it.
std::string csv_quoted(std::string_view cell);

/// Quotes the cell as `csv_quoted` does, but only if it would otherwise break its row.
std::string tsv_cell(const std::string& cell);

std::string ascii_lower(std::string_view text);

/// Whether `name` ends in one of the lower-case `extensions`, in any case.
bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions);

}  // namespace crnn::data
