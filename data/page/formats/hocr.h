#pragma once

#include "data/page/formats/page_writer.h"

namespace crnn::data {

/// Writes hOCR 1.2, as XHTML.
std::unique_ptr<PageWriter> open_hocr_writer(const WriterTarget& target);

}  // namespace crnn::data
