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

/// The same for a file's bytes. Errors name `source`.
std::string decode_text(std::string_view bytes, const std::string& encoding,
                        const std::string& source);

/// The start of a text file in any encoding, good for its ASCII alone: enough to tell its format.
std::string peek_text(const std::filesystem::path& path);

bool is_known_encoding(const std::string& encoding);
/// Throws InputError unless `read_text_file` knows the name.
void check_encoding(const std::string& encoding);

/// `encoding` is the labels', and serves only for a file that is not UTF-8.
Text read_charset_file(const std::filesystem::path& path, const std::string& encoding = "auto");

}  // namespace crnn::data
