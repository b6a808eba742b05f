#include "app/output/text_output.h"

#include <unistd.h>

#include "data/text/unicode.h"

namespace crnn::app {

std::string for_standard_output(const std::string& text) {
  static const bool to_terminal = isatty(STDOUT_FILENO) != 0;
  return to_terminal ? data::printable(text) : text;
}

}  // namespace crnn::app
