#pragma once

#include <map>

#include <qpdf/QPDF.hh>

#include "data/page/page.h"

namespace crnn::data {

/// Invisible text, in Type 3 fonts whose glyphs are empty. They need no font file, and serve for
/// any script.
class TextLayers {
 public:
  explicit TextLayers(QPDF& pdf) : pdf_(pdf) {}

  /// A form XObject with the page's words, in units of the page's pixels.
  QPDFObjectHandle form_of(const Page& page);
  /// Writes the fonts, once every character is known.
  void finish();

 private:
  std::string show(char32_t c);

  QPDF& pdf_;
  QPDFObjectHandle fonts_ = pdf_.makeIndirectObject(QPDFObjectHandle::newDictionary());
  std::map<char32_t, std::size_t> numbers_;
  Text characters_;
  std::size_t current_font_ = 0;
};

}  // namespace crnn::data
