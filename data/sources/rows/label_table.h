#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/sources/rows/label_row.h"

namespace crnn::data {

/// Reads a table of image names and labels, working out its separator, header and columns.
///
/// There are two dialects. EasyOCR's has no quoting: the label is all of the row outside the other
/// columns. A CSV writer's has quoting. Unless `quoting` says which it is, a file is read as quoted
/// only if a CSV writer could have written every row. The decision is logged. Throws InputError,
/// naming `source`.
void parse_label_table(std::string_view text, const std::string& source,
                       std::optional<bool> quoting, const RowSink& sink,
                       const std::string& label_column = {}, const Log& log = {});

}  // namespace crnn::data
