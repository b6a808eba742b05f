#pragma once

#include "data/image/codecs/decode.h"
#include "data/page/document.h"
#include "data/page/page.h"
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

/// Throws InputError if the bytes of an image that was given as one line hold several pages.
void require_single_image(std::string_view bytes, const std::string& path);

/// The pixels of page `index`, counted from 0. Throws InputError.
Scan load_scan(const Document& document, std::size_t index, int channels);

/// The same, with the page. Only that of an XML file or of a single line comes with lines.
ScannedPage load_page(const Document& document, std::size_t index, int channels);

/// The lines and texts of an XML file, in reading order and without its pixels. Throws InputError.
Page read_xml_page(const Document& document, const Log& log = {});

}  // namespace crnn::data
