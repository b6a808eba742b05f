#pragma once

#include <filesystem>
#include <string>

#include "data/system/log.h"

namespace crnn::data {

/// Reads the text files of one source in the encoding that the user named. It warns of the first
/// file that is also valid UTF-8, since the named encoding is then more often wrong than right.
class TextReader {
 public:
  TextReader(std::string encoding, Log log)
      : encoding_(std::move(encoding)), log_(std::move(log)) {}

  /// As `read_text_file`.
  std::string read(const std::filesystem::path& path);
  /// Decodes a file's bytes. An encoding that the file `declared` takes precedence over the user's.
  std::string decode(std::string_view bytes, const std::string& file,
                     const std::string& declared = {});

 private:
  std::string encoding_;
  Log log_;
  bool warned_ = false;
};

}  // namespace crnn::data
