#pragma once

#include "data/image/codecs/decode.h"
#include "data/page/document.h"
#include "data/page/geometry.h"

// Any thread may call these. They throw InputError for a damaged page.

namespace crnn::data {

Scan draw_pdf_page(const Document& document, std::size_t index);

/// The centres of the characters that a page has already, other than spaces.
struct PdfCharacters {
  std::vector<Point> visible;
  std::vector<Point> invisible;
  bool are_covered =
      false;  ///< Whether they are all invisible because the scan is drawn over them.
};

/// In the pixels of the page as it is drawn at `size`.
PdfCharacters characters_on(const Document& document, std::size_t index, Size size);

}  // namespace crnn::data
