#pragma once

#include <memory>
#include <ostream>

#include "data/page/document.h"
#include "data/page/page.h"
#include "data/system/log.h"

namespace crnn::data {

/// Writes the pages of one document in one format.
class PageWriter {
 public:
  virtual ~PageWriter() = default;
  /// Says that the next pages are of another document than the target's. Only PDF takes several.
  virtual void begin(const Document& /*document*/) {}
  virtual void add(const Page& page) = 0;
  virtual void finish() {}
};

/// What becomes of a PDF page that has invisible text, as from earlier OCR.
enum class ExistingText : std::uint8_t { keep, replace };

struct WriterTarget {
  const Document& document;
  std::ostream& out;
  std::string scan;  ///< The path of the document's scan, relative to the output's folder.
  Log log = {};
  ExistingText existing_text = ExistingText::keep;
};

/// Opens a format's writer. Throws InputError if the document cannot be written in that format.
using OpenWriter = std::unique_ptr<PageWriter> (*)(const WriterTarget& target);

}  // namespace crnn::data
