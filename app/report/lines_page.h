#pragma once

#include "model/train/tasks/recognition/checked_data.h"

namespace crnn::app {

/// An HTML page that shows labelled lines before and after preprocessing. Lines with a doubtful
/// outline come first, and then an evenly spaced sample of the others.
std::string lines_page(const model::CheckedData& data);

}  // namespace crnn::app
