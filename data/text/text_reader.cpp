#include "data/text/text_reader.h"

#include "data/system/file.h"
#include "data/text/text_file.h"

namespace crnn::data {

std::string TextReader::read(const std::filesystem::path& path) {
  return decode(read_file(path), path.string());
}

std::string TextReader::decode(std::string_view bytes, const std::string& file,
                               const std::string& declared) {
  const std::string& encoding = declared.empty() ? encoding_ : declared;
  std::string text = decode_text(bytes, encoding, file);
  if (warned_ || encoding == "auto" || bytes.find('\0') != std::string_view::npos) return text;
  warned_ = is_utf8(bytes) && decode_text(bytes, "auto", file) != text;
  if (warned_) {
    log_.warn("{}: read as {}, though it is also valid UTF-8\n  if it is UTF-8, {}", file, encoding,
              declared.empty() ? "give its source its own encoding: {path: ..., encoding: utf-8}"
                               : "correct its declaration");
  }
  return text;
}

}  // namespace crnn::data
