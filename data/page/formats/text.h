#pragma once

#include "data/page/formats/page_writer.h"

namespace crnn::data {

/// Writes plain text, with an empty line between blocks and a form feed between pages.
std::unique_ptr<PageWriter> open_text_writer(const WriterTarget& target);

}  // namespace crnn::data
