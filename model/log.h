#pragma once

#include <functional>
#include <string>

namespace crnn::model {

/// How the library talks to its caller's user. By default it says nothing.
struct Log {
  using Sink = std::function<void(const std::string&)>;

  Sink info = [](const std::string&) {};
  Sink warn = [](const std::string&) {};
  /// Goes before an option's name in messages, so that they spell it as the user does.
  std::string option_prefix = {};
};

}  // namespace crnn::model
