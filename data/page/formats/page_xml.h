#pragma once

#include "data/page/formats/page_writer.h"
#include "data/page/formats/xml_file.h"

namespace crnn::data {

/// Reads the versions from 2010 on, as Transkribus, eScriptorium and OCR-D write them. Gives a line
/// for every TextLine, in the file's order.
Page read_page_xml(const XmlFile& xml);

/// Writes PAGE 2019, which holds one page.
std::unique_ptr<PageWriter> open_page_xml_writer(const WriterTarget& target);

/// The ground truth among an element's own TextEquiv children.
std::string text_equiv_of(pugi::xml_node element);

}  // namespace crnn::data
