#pragma once

#include <vector>

#include "data/page/formats/page_writer.h"

// Puts new text into an ALTO or PAGE file, and keeps all else as it is.

namespace crnn::data {

/// Writes the document's own ALTO or PAGE file, with the text and words of each line that was read.
std::unique_ptr<PageWriter> open_xml_rewriter(const WriterTarget& target);

/// Writes the document's own ALTO or PAGE file, replacing the text of only the `changed` lines of
/// `page`. Each of those keeps its `text_index`, and loses its word elements. Throws InputError.
void write_with_new_texts(const Document& document, const Page& page,
                          const std::vector<bool>& changed, std::ostream& out);

}  // namespace crnn::data
