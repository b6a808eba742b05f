#pragma once

#include "data/page/formats/page_writer.h"

namespace crnn::data {

/// A PDF keeps its own pages, and an image gets one. The documents must outlive the writer.
std::unique_ptr<PageWriter> open_pdf_writer(const WriterTarget& target);

}  // namespace crnn::data
