#pragma once

#include "data/page/cut_line.h"
#include "data/page/page.h"
#include "data/system/log.h"
#include "model/model.h"
#include "model/read/reader.h"

// A page is read in two steps, so that other threads can cut the next pages meanwhile.

namespace crnn::model {

/// A page with its lines cut out. Both lists are in the order of `page.lines`.
struct CutPage : data::ScannedPage {
  std::vector<data::CutLine> cut_lines;   ///< Empty for a line that is off the page.
  std::vector<data::ScaledImage> inputs;  ///< For the network. Lines off the page have none.
};

/// A page whose lines have their text and words.
struct ReadPage : data::ScannedPage {
  std::vector<data::Image> crops;         ///< Of its lines. Empty for one that is off the page.
  std::vector<data::LineShape> not_text;  ///< Lines that were found, and read as no text.
};

/// Cuts out the page's own lines, or with `find` those that the line finder gives. Throws
/// InputError.
CutPage cut_page(data::ScannedPage scanned, bool find, const ModelSpec& spec, const Log& log);

ReadPage read_page(CutPage cut, const Reader& reader);

}  // namespace crnn::model
