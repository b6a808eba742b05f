#pragma once

#include <spdlog/spdlog.h>

#include "model/log.h"

namespace crnn::app {

/// Sends the library's messages to the program's log, with its options spelt as flags.
inline model::Log library_log() {
  return {[](const std::string& message) { spdlog::info("{}", message); },
          [](const std::string& message) { spdlog::warn("{}", message); }, "--"};
}

}  // namespace crnn::app
