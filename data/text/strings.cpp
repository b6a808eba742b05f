#include "data/text/strings.h"

#include <algorithm>

#include "data/system/file.h"
#include "data/system/input_error.h"

namespace crnn::data {

std::string in_plain_form(std::string text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  return text;
}

std::string read_utf8_file(const std::filesystem::path& path) {
  std::string text = read_file(path);
  if (!is_utf8(text) || text.find('\0') != std::string::npos) {
    throw InputError(path.string() + ": the text is not valid UTF-8", "save it as UTF-8");
  }
  return in_plain_form(std::move(text));
}

Text parse_charset_file(std::string_view text, const std::string& source) {
  Text characters = from_utf8(text);
  std::erase(characters, U'\n');
  if (characters.empty()) {
    throw InputError(source + ": the charset file is empty", "write the characters in it");
  }
  return characters;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view strip(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string csv_quoted(std::string_view cell) {
  std::string text = "\"";
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

std::string tsv_cell(const std::string& cell) {
  const bool plain = cell.find_first_of("\t\r\n") == std::string::npos && !cell.starts_with('"');
  return plain ? cell : csv_quoted(cell);
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions) {
  return std::ranges::any_of(extensions, [&](std::string_view extension) {
    return name.size() > extension.size() &&
           ascii_lower(name.substr(name.size() - extension.size())) == extension;
  });
}

}  // namespace crnn::data
