#pragma once

#include "data/page/formats/page_writer.h"
#include "data/page/formats/xml_file.h"

namespace crnn::data {

/// Reads any version, as eScriptorium and libraries write it. Gives a line for every TextLine, in
/// the file's order. Throws InputError.
Page read_alto(const XmlFile& xml);

/// Writes ALTO 4.2.
std::unique_ptr<PageWriter> open_alto_writer(const WriterTarget& target);

/// What stands between two spaces of a TextLine: one String or more, and perhaps a HYP.
struct AltoWord {
  std::string text;
  std::vector<pugi::xml_node> elements;
};

/// If SP elements stand between a line's Strings, they alone give its spaces. Otherwise each String
/// is a word.
std::vector<AltoWord> alto_words(pugi::xml_node line);

}  // namespace crnn::data
