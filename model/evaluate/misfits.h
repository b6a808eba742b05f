#pragma once

#include <span>
#include <vector>

#include "model/evaluate/evaluate.h"

namespace crnn::model {

struct Misfit {
  std::size_t line = 0;  ///< Its position in the list.
  const char* cause = "";
};

/// Finds the labels that cannot be aligned to their images, such as one that is cut short or
/// belongs to another line. Each line is judged against the others, so the model need not read
/// well. `widths` are those of the scaled images.
std::vector<Misfit> find_misfits(std::span<const ScoredLine> lines, std::span<const int> widths);

}  // namespace crnn::model
