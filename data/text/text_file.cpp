#include "data/text/text_file.h"

#include <algorithm>
#include <format>
#include <optional>

#include <unicode/ucnv.h>

#include "data/io/file.h"
#include "data/io/input_error.h"
#include "data/text/icu_string.h"

namespace crnn {
namespace {

std::optional<std::string> convert(const std::string& bytes, const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding, &status));
  check_icu(status);
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  const icu::UnicodeString text(bytes.data(), static_cast<int>(bytes.size()), converter.getAlias(),
                                status);
  if (U_FAILURE(status)) return std::nullopt;
  std::string utf8;
  return text.toUTF8String(utf8);
}

std::optional<std::string> decode(const std::string& bytes, const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const char* marked =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<int>(bytes.size()), nullptr, &status);
  if (marked != nullptr && std::string_view(marked).starts_with("UTF-") &&
      std::string_view(marked) != "UTF-7") {
    return convert(bytes, marked);
  }
  // Valid UTF-8 beyond ASCII is almost never an accident, so it wins even over `encoding`. That
  // lets one setting serve a legacy training set and a UTF-8 validation set.
  if (bytes.find('\0') == std::string::npos && try_from_utf8(bytes)) return bytes;
  return encoding == "auto" ? std::nullopt : convert(bytes, encoding.c_str());
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, const std::string& encoding) {
  const std::string bytes = read_file(path);
  const std::optional<std::string> decoded = decode(bytes, encoding);
  if (!decoded) {
    const auto lines = split(bytes, '\n');
    const auto bad = std::ranges::find_if(lines, [](auto line) { return !try_from_utf8(line); });
    throw InputError(
        std::format("{}:{}: the text is not valid {}", path.string(),
                    bad == lines.end() ? 1 : bad - lines.begin() + 1,
                    encoding == "auto" ? "UTF-8" : encoding),
        "save it as UTF-8, or for labels set data.encoding (--encoding in eval), such as "
        "windows-1251, koi8-r or utf-16le");
  }
  std::string_view rest = *decoded;
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  std::string text;
  text.reserve(rest.size());
  for (std::size_t i = 0; i < rest.size(); ++i) {
    if (rest[i] == '\r' && rest.substr(i + 1).starts_with('\n')) continue;
    text.push_back(rest[i] == '\r' ? '\n' : rest[i]);
  }
  return text;
}

void check_encoding(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  if (encoding == "auto" || (!encoding.empty() && U_SUCCESS(status))) return;
  throw InputError(
      std::format("'{}' is not a known encoding", encoding),
      "set data.encoding to auto, or to a name such as windows-1251, koi8-r or utf-16le");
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

std::string_view strip(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

Text read_charset_file(const std::filesystem::path& path) {
  Text characters = from_utf8(read_text_file(path));
  std::erase(characters, U'\n');
  if (characters.empty()) {
    throw InputError(path.string() + ": the charset file is empty", "write the characters in it");
  }
  return characters;
}

}  // namespace crnn
