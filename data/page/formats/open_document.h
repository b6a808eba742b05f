#pragma once

#include "data/page/formats/scan_file.h"
#include "data/system/log.h"

namespace crnn::data {

struct DocumentOptions {
  bool images_are_pages = true;   ///< Otherwise an image is one line.
  std::string encoding = "auto";  ///< Of XML files that declare none.
  Log log = {};
};

/// Whether the file is a PDF, ALTO or PAGE, judging by its name and its first bytes.
bool holds_pages(const std::string& path);

/// Finds the file's kind from its content, and counts its pages. A fault goes into `error`.
Document open_document(const std::string& path, const DocumentOptions& options);

/// Page `index`, counted from 0. Only that of an XML file or of a single line comes with lines.
/// Throws InputError.
ScannedPage load_page(const Document& document, std::size_t index, int channels);

/// The lines and texts of an XML file, in reading order and without its pixels. Throws InputError.
Page read_xml_page(const Document& document, const Log& log = {});

}  // namespace crnn::data
