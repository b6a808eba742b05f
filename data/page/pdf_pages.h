#pragma once

#include <string>
#include <vector>

#include "data/image/raster.h"

namespace crnn::data {

/// For each page, the dots per inch to draw it at: its scan's own, if it has one. Throws
/// InputError for a damaged or encrypted file.
using PdfResolutions = std::vector<double> (*)(const std::string& file);

/// Page `number`, from 1, as a viewer shows it. Poppler's pdftoppm draws it, as a separate program
/// because its licence is the GPL. Throws InputError.
Image draw_pdf_page(const std::string& file, int number, double resolution, int channels);

}  // namespace crnn::data
