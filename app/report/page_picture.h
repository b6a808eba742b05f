#pragma once

#include "model/page/read_page.h"

namespace crnn::app {

/// The scan with its lines outlined and numbered, a colour for each block, and in grey what was
/// found and read as no text.
data::Image draw_lines(const model::ReadPage& read);

}  // namespace crnn::app
