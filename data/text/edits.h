#pragma once

#include <optional>
#include <vector>

#include "data/text/unicode.h"

namespace crnn {

/// One of the fewest changes that turn a label into a prediction, as positions in them. With both
/// it is a substitution; with one, a character that the other text lacks.
struct Edit {
  std::optional<std::size_t> label;
  std::optional<std::size_t> prediction;
};

std::vector<Edit> find_edits(TextView label, TextView prediction);

}  // namespace crnn
