#pragma once

#include <string>
#include <string_view>

#include "data/system/log.h"

namespace crnn::data {

struct TableColumns {
  char separator = ',';
  std::size_t columns = 2;  ///< The number of columns, not counting empty ones at the end.
  std::size_t image = 0;
  std::size_t label = 1;
  bool header_ends_in_separator = false;
  int first_line = 1;     ///< The number of the first line of `body`.
  std::string_view body;  ///< The rows, without a title or header.
};

/// Finds the columns from a header with known names, or else from the first row that names an
/// image. `label_column` is the column that the user named, if any. Logs each line that it skips.
/// Throws InputError, naming `source`.
TableColumns find_columns(std::string_view text, const std::string& source,
                          const std::string& label_column, const Log& log);

}  // namespace crnn::data
