#pragma once

#include <qpdf/QPDFPageObjectHelper.hh>

#include "data/page/document.h"
#include "data/page/page.h"

namespace crnn::data {

/// Appends a page that shows the scan of `page`, at the size that its resolution gives. A common
/// JPEG keeps its bytes, and any other image its pixels. They are read only when the file is
/// written, so `document` must last until then.
QPDFPageObjectHelper add_scan_page(QPDF& pdf, const Document& document, const Page& page);

}  // namespace crnn::data
