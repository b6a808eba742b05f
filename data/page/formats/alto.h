#pragma once

#include "data/page/formats/page_writer.h"
#include "data/page/formats/xml_file.h"

namespace crnn::data {

/// Reads any version, as eScriptorium and libraries write it. Gives a line for every TextLine, in
/// the file's order. Throws InputError.
Page read_alto(const XmlFile& xml);

/// Writes ALTO 4.2.
std::unique_ptr<PageWriter> open_alto_writer(const WriterTarget& target);

}  // namespace crnn::data
