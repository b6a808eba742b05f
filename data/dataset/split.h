#pragma once

#include "data/dataset/dataset.h"
#include "data/dataset/split_unit.h"

namespace crnn::data {

/// Makes validation data where there is none: a seeded `fraction` of the training samples, or else
/// other lines from the same fonts and text.
void hold_out_validation(Dataset& data, double fraction, std::uint64_t seed, SplitUnit unit,
                         const Log& log);

/// Counts the validation lines that are also in the training data.
std::size_t count_overlap(const Dataset& data);

}  // namespace crnn::data
