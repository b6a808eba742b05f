#pragma once

#include <string>
#include <vector>

#include "data/page/formats/page_writer.h"

// The code that needs qpdf is in pdf_module/. Its functions throw InputError in a build without it.

namespace crnn::data {

/// For each page, the pixels per inch to draw it at: its scan's own, if it has one. Throws
/// InputError for a damaged or encrypted file.
std::vector<double> pdf_resolutions(const std::string& file);

/// Page `number`, from 1, as a viewer shows it. Poppler's pdftoppm draws it, as a separate program
/// because its licence is the GPL. Throws InputError.
Image draw_pdf_page(const std::string& file, int number, double resolution, int channels);

/// The writer of searchable PDFs: the scan, untouched, under invisible text.
OpenWriter pdf_writer();

}  // namespace crnn::data
