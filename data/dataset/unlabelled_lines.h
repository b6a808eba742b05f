#pragma once

#include "data/dataset/dataset.h"

namespace crnn::data {

/// Leaves in `data.unlabelled` only the inspected lines that are in neither other set, so that one
/// folder may serve as both and no validation line is learnt. An image that has a place there no
/// longer counts as a training sample that lacks its label.
void settle_unlabelled_lines(Dataset& data, const Log& log);

/// A few real training lines, labelled or not, as they were scanned.
std::vector<Image> sample_crops(const Dataset& data);

}  // namespace crnn::data
