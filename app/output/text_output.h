#pragma once

#include <string>

// Labels and file names may contain control characters, which must not reach a terminal.

namespace crnn::app {

/// Makes `text` printable if standard output is a terminal, and otherwise returns it unchanged.
std::string for_standard_output(const std::string& text);

}  // namespace crnn::app
