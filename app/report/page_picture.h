#pragma once

#include "model/page/read_page.h"

namespace crnn::app {

/// The scan with its lines outlined and numbered, and coloured by block. Detected lines in which no
/// text was read are grey.
data::Image draw_lines(const model::ReadPage& read);

}  // namespace crnn::app
