#pragma once

#include "data/page/document.h"
#include "data/page/page.h"
#include "data/system/log.h"

namespace crnn::data {

/// Whether the file is a PDF, ALTO or PAGE, by its name and its start.
bool holds_pages(const std::string& path);

/// Detects the file's kind from its content, and counts its pages. Unless `images_are_pages`, an
/// image is taken as one line.
Document open_document(const std::string& path, bool images_are_pages, const Log& log);

/// Loads page `index`, counted from 0. The page has lines only if the document is an XML file or a
/// single line. Throws InputError.
ScannedPage load_page(const Document& document, std::size_t index, int channels);

/// The lines and texts of an XML file, without its pixels. Throws InputError.
Page read_xml_page(const Document& document, const Log& log = {});

}  // namespace crnn::data
