#pragma once

#include <string>

#include <qpdf/QPDF.hh>

namespace crnn::data {

/// Throws InputError for an encrypted file, or a damaged one that qpdf cannot repair.
void open_pdf(QPDF& pdf, const std::string& file);

}  // namespace crnn::data
