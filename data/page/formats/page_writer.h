#pragma once

#include <memory>
#include <ostream>

#include "data/page/document.h"
#include "data/page/page.h"

namespace crnn::data {

/// Writes the pages of one document in one format.
class PageWriter {
 public:
  virtual ~PageWriter() = default;
  virtual void add(const Page& page) = 0;
  virtual void finish() {}
};

struct WriterTarget {
  const Document& document;
  std::ostream& out;
  std::string scan;  ///< The path of the document's scan, relative to the output's folder.
};

/// Opens a format's writer. Throws InputError if the document cannot be written in that format.
using OpenWriter = std::unique_ptr<PageWriter> (*)(const WriterTarget& target);

}  // namespace crnn::data
