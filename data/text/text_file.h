#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "data/text/strings.h"

namespace crnn::data {

/// A text file as valid UTF-8, with no byte-order mark and with `\n` line ends.
///
/// A file without such a mark is read in `encoding`, a name that ICU knows; `auto` is UTF-8.
/// Nothing is guessed, since a wrong guess would give plausible wrong labels. Throws InputError.
std::string read_text_file(const std::filesystem::path& path, const std::string& encoding = "auto");

/// Like `read_text_file`, for bytes that are already read. Errors name `source`.
std::string decode_text(std::string_view bytes, const std::string& encoding,
                        const std::string& source);

/// Reads the start of a text file in any encoding. Only its ASCII characters are reliable, which is
/// enough to detect the format.
std::string peek_text(const std::filesystem::path& path);

bool is_known_encoding(const std::string& encoding);
/// Throws InputError unless `read_text_file` knows the name.
void check_encoding(const std::string& encoding);

/// `encoding` is that of the labels, and is used only if the file is not valid UTF-8.
Text read_charset_file(const std::filesystem::path& path, const std::string& encoding = "auto");

}  // namespace crnn::data
