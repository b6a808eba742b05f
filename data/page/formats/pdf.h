#pragma once

#include "data/image/codecs/decode.h"
#include "data/page/formats/page_writer.h"

namespace crnn::data {

/// The code that needs qpdf and PDFium, which is in pdf_module/. Its functions throw InputError for
/// a damaged or encrypted file.
struct PdfModule {
  /// Sets the document's `pages` and `is_signed`.
  void (*count_pages)(Document& document);
  /// Draws a page in RGB as a viewer shows it, at the resolution of its scan if it has one.
  Scan (*draw_page)(const Document& document, std::size_t index);
  /// Writes a searchable PDF: each scan, untouched, with invisible text.
  OpenWriter open_writer;
};

/// Throws InputError in a build without the module.
const PdfModule& pdf_module();

}  // namespace crnn::data
