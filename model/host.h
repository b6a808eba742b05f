#pragma once

#include <functional>
#include <string>

#include "data/system/log.h"
#include "data/text/strings.h"

namespace crnn::model {

/// Services that the calling program provides to the library. By default nothing is logged.
struct Host {
  Log log = {};
  /// A prefix such as `--` for option names in messages, so that they are spelt as the user types
  /// them.
  std::string option_prefix = {};
  /// Reads a text file as UTF-8. The default cannot convert from other encodings.
  std::function<std::string(const std::filesystem::path&)> read_text = data::read_utf8_file;
};

}  // namespace crnn::model
