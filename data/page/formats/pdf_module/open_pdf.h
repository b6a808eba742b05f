#pragma once

#include <qpdf/QPDF.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

#include "data/page/document.h"

namespace crnn::data {

/// Opens a file that is sound, or that qpdf can mend. Unless it is to `stay_open`, it holds no file
/// descriptor, so any number can be open. Throws InputError for a damaged or encrypted file.
void open_pdf(QPDF& pdf, const std::string& file, bool stay_open = true);

void count_pdf_pages(Document& document);

/// Takes every digital signature out, since any change breaks them.
void remove_signatures(QPDF& pdf);

/// The part of a page that viewers show, in its own units: the CropBox within the MediaBox.
QPDFObjectHandle::Rectangle visible_box(QPDFPageObjectHelper& page);

}  // namespace crnn::data
