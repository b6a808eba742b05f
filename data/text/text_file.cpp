#include "data/text/text_file.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <unicode/ucnv.h>

#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/icu_string.h"

namespace crnn::data {
namespace {

/// To Python and Windows these names mean Windows' code pages, and to ICU they mean IBM's.
std::string icu_name(const std::string& encoding) {
  const auto is = [&](const char* name) { return ucnv_compareNames(encoding.c_str(), name) == 0; };
  if (is("cp874")) return "windows-874";
  if (is("cp949")) return "windows-949";
  if (is("cp950")) return "windows-950";
  return is("utf-8-sig") ? "UTF-8" : encoding;
}

std::optional<std::string> convert(std::string_view bytes, const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(icu_name(encoding).c_str(), &status));
  check_icu(status);
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  const icu::UnicodeString text(bytes.data(), static_cast<int>(bytes.size()), converter.getAlias(),
                                status);
  if (U_FAILURE(status)) return std::nullopt;
  std::string utf8;
  return text.toUTF8String(utf8);
}

/// The encoding to read in. A byte-order mark takes precedence over the `named` encoding.
std::string stated_encoding(std::string_view bytes, const std::string& named) {
  UErrorCode status = U_ZERO_ERROR;
  const char* marked =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<int>(bytes.size()), nullptr, &status);
  // UTF-7's mark is plain text, which a label may start with.
  if (marked != nullptr && bytes.front() != '+') return marked;
  return named == "auto" ? "UTF-8" : named;
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, const std::string& encoding) {
  return decode_text(read_file(path), encoding, path.string());
}

std::string decode_text(std::string_view bytes, const std::string& encoding,
                        const std::string& source) {
  const std::string used = stated_encoding(bytes, encoding);
  std::optional<std::string> text = convert(bytes, used.c_str());
  // Text has no NULs, but UTF-16 read as anything else is full of them.
  if (!text || text->find('\0') != std::string::npos) {
    int line = 1;
    while (!text && convert(take_line(bytes), used.c_str()) && !bytes.empty()) ++line;
    throw InputError(
        fmt::format("{}:{}: the text is not valid {}", source, line, used),
        "save it as UTF-8, or for labels set data.encoding (--encoding in eval), such as "
        "windows-1251, koi8-r or utf-16le");
  }
  return in_plain_form(*std::move(text));
}

std::string peek_text(const std::filesystem::path& path) {
  std::string head = read_head(path);
  std::erase(head, '\0');
  head.erase(0, head.find_first_not_of("\xEF\xBB\xBF\xFE\xFF"));
  return in_plain_form(std::move(head));
}

bool is_known_encoding(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(icu_name(encoding).c_str(), &status));
  return !encoding.empty() && U_SUCCESS(status);
}

void check_encoding(const std::string& encoding) {
  if (encoding == "auto" || is_known_encoding(encoding)) return;
  throw InputError(
      fmt::format("'{}' is not a known encoding", encoding),
      "set data.encoding to auto, or to a name such as windows-1251, koi8-r or utf-16le");
}

Text read_charset_file(const std::filesystem::path& path, const std::string& encoding) {
  const std::string bytes = read_file(path);
  return parse_charset_file(decode_text(bytes, is_utf8(bytes) ? "auto" : encoding, path.string()),
                            path.string());
}

}  // namespace crnn::data
