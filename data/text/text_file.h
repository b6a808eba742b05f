#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "data/text/unicode.h"

namespace crnn {

/// A text file as valid UTF-8, with no byte-order mark and with `\n` line ends.
///
/// UTF-8 and UTF-16 are recognised. Other files need `encoding`, a name that ICU knows, since a
/// wrong guess would give plausible wrong labels. Throws InputError.
std::string read_text_file(const std::filesystem::path& path, const std::string& encoding = "auto");

/// Throws InputError unless `read_text_file` knows the name.
void check_encoding(const std::string& encoding);

/// The pieces between separators; one more than there are separators.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Without spaces and tabs at either end.
std::string_view strip(std::string_view text);

std::string ascii_lower(std::string_view text);

/// A charset file's characters, in order. Line breaks are not characters; spaces are.
Text read_charset_file(const std::filesystem::path& path);

}  // namespace crnn
