#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "data/text/unicode.h"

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

/// The pieces between separators; one more than there are separators.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Takes a line, and its line end, off the front of `text`.
std::string_view take_line(std::string_view& text);

/// Without spaces and tabs at either end.
std::string_view strip(std::string_view text);

/// In double quotes, with its own doubled.
std::string csv_quoted(std::string_view cell);

/// Quoted like that only if it would otherwise break its row.
std::string tsv_cell(const std::string& cell);

std::string ascii_lower(std::string_view text);

/// Whether `name` ends in one of the lower-case `extensions`, in any case.
bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions);

/// A charset file's characters, in order. Line breaks are not characters; spaces are. `encoding` is
/// the labels', and serves only for a file that is not UTF-8.
Text read_charset_file(const std::filesystem::path& path, const std::string& encoding = "auto");

}  // namespace crnn::data
