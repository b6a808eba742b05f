#pragma once

#include <string>

#include <qpdf/QPDF.hh>

namespace crnn::data {

/// Throws InputError for a damaged or encrypted file. One that qpdf can mend is opened.
void open_pdf(QPDF& pdf, const std::string& file);

}  // namespace crnn::data
