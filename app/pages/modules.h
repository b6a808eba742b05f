#pragma once

#include "app/output/pages/page_writer.h"
#include "app/runtime/module.h"
#include "data/page/finder/layout_analysis.h"
#include "data/page/pdf_pages.h"

// Each throws InputError if this build lacks its library.

namespace crnn::app {

inline constexpr Module kLayoutModule{
    "layout", "lines must be found, but the support for that",
    "build where CMake finds Tesseract's library, as scripts/setup.sh does, or give ALTO or PAGE"};
inline constexpr Module kPdfModule{"pdf", "the support for PDF",
                                   "build where CMake finds qpdf, as scripts/setup.sh does"};

inline data::LayoutAnalysis layout_analysis() {
  return *static_cast<data::LayoutAnalysis*>(find_in_module(kLayoutModule, "crnn_layout_analysis"));
}

inline data::PdfResolutions pdf_resolutions() {
  return *static_cast<data::PdfResolutions*>(find_in_module(kPdfModule, "crnn_pdf_resolutions"));
}

inline OpenWriter pdf_writer() {
  return *static_cast<OpenWriter*>(find_in_module(kPdfModule, "crnn_pdf_writer"));
}

}  // namespace crnn::app
