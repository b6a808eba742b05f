#pragma once

#include <vector>

#include "data/page/formats/page_writer.h"

// Puts new text into an ALTO or PAGE file, and keeps all else as it is.

namespace crnn::data {

/// Writes the document's own file, with the text and words of each line that was read. If the
/// target's `scan` is not empty, it is the name of the image.
std::unique_ptr<PageWriter> open_xml_rewriter(const WriterTarget& target);

/// Writes the document's own file with the text of each `changed` line of `page`, under its
/// `text_index`. No model has read these lines, so new words get no boxes. Throws InputError.
void write_with_new_texts(const WriterTarget& target, const Page& page,
                          const std::vector<bool>& changed);

}  // namespace crnn::data
