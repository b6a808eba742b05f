#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/sources/rows/label_row.h"

namespace crnn::data {

/// Reads a table of image names and labels, working out its separator, header and columns.
///
/// Two dialects arrive. EasyOCR's own has no quoting: the label is all that the other columns
/// leave. A CSV writer's has. Unless `quoting` says which, a file is a writer's only if every row
/// could have come from one. What was decided is logged. Throws InputError, naming `source`.
void parse_label_table(std::string_view text, const std::string& source,
                       std::optional<bool> quoting, const RowSink& sink,
                       const std::string& label_column = {}, const Log& log = {});

}  // namespace crnn::data
