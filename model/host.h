#pragma once

#include <functional>
#include <string>

#include "data/system/log.h"
#include "data/text/strings.h"

namespace crnn::model {

/// What the library takes from the program around it. By default it says nothing.
struct Host {
  Log log = {};
  /// Goes before an option's name in messages, so that they spell it as the user does.
  std::string option_prefix = {};
  /// Gives a text file as UTF-8. The library has no tables of other encodings.
  std::function<std::string(const std::filesystem::path&)> read_text = data::read_utf8_file;
};

}  // namespace crnn::model
