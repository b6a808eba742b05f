#pragma once

#include <string>
#include <vector>

#include "data/page/formats/page_writer.h"

// The code that needs qpdf is in pdf_module/. In a build without qpdf, the functions that call it
// throw InputError.

namespace crnn::data {

/// The resolution, in pixels per inch, at which to draw each page: that of its scan, if it has one.
/// Throws InputError for a damaged or encrypted file.
std::vector<double> pdf_resolutions(const std::string& file);

/// Draws page `number`, counted from 1, as a viewer shows it. It runs Poppler's pdftoppm as a
/// separate program, because Poppler's licence is the GPL. Throws InputError.
Image draw_pdf_page(const std::string& file, int number, double resolution, int channels);

/// The writer of searchable PDFs: the scan, untouched, under invisible text.
OpenWriter pdf_writer();

}  // namespace crnn::data
