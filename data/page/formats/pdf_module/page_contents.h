#pragma once

#include <vector>

#include <qpdf/QPDFPageObjectHelper.hh>

// These follow what a page's contents really use, since its resources may list the whole book's.

namespace crnn::data {

/// The images that a page draws, with their masks, inside its forms too. Throws std::runtime_error
/// if its contents are damaged, or name an object that is missing.
std::vector<QPDFObjectHandle> images_drawn_by(QPDFPageObjectHelper& page);

/// Empties every string that the page or its forms show in the invisible rendering mode, or with
/// `all_text` in any mode.
void remove_invisible_text(QPDFPageObjectHelper& page, bool all_text);

}  // namespace crnn::data
