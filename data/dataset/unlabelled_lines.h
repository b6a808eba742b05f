#pragma once

#include "data/dataset/dataset.h"

namespace crnn::data {

/// Removes from `data.unlabelled` the lines that are also in `train` or `val`, so that one folder
/// may serve as both labelled and unlabelled data, and no validation line is trained on. Rejects
/// images that look like whole pages. A training image without a label no longer counts as rejected
/// if it is also listed as unlabelled.
void filter_unlabelled_lines(Dataset& data, const Log& log);

/// A few real training lines, labelled or not, as they were scanned.
std::vector<Image> sample_crops(const Dataset& data);

}  // namespace crnn::data
