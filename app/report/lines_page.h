#pragma once

#include "model/train/tasks/recognition/checked_data.h"

namespace crnn::app {

/// An HTML page of labelled lines, as given and as the network gets them: those with a sliver for
/// an outline, and then an even sample of all.
std::string lines_page(const model::CheckedData& data);

}  // namespace crnn::app
