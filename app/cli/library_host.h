#pragma once

#include "app/cli/log.h"
#include "data/text/text_file.h"
#include "model/host.h"

namespace crnn::app {

/// Sends the library's messages to the program's log, with its options spelt as flags.
inline model::Host library_host() {
  return {program_log(), "--",
          [](const std::filesystem::path& file) { return data::read_text_file(file); }};
}

}  // namespace crnn::app
