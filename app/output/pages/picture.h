#pragma once

#include "app/output/pages/page_writer.h"

namespace crnn::app {

/// The scan with its lines outlined and numbered, a colour for each block, and in grey what was
/// found and read as no text.
data::Image draw_lines(const ReadPage& read);

}  // namespace crnn::app
