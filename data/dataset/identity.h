#pragma once

#include "data/dataset/dataset.h"

namespace crnn::data {

/// Gives one identity to all the inspected samples that show one written line: copies of an image,
/// the images that share a label file or a row, and a page's line in several XML files.
void identify_lines(Dataset& data);

}  // namespace crnn::data
