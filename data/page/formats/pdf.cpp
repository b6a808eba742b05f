#include "data/page/formats/pdf.h"

#include "data/system/module.h"

namespace crnn::data {

const PdfModule& pdf_module() {
  static const PdfModule& module = *[] {
    constexpr const char* kNeed = "the support for PDF";
    constexpr const char* kRemedy =
        "build where CMake finds qpdf and PDFium, as scripts/setup.sh does";
    reinterpret_cast<void (*)()>(find_in_module(
        {"pdfium", kNeed, kRemedy, Module::Symbols::isolated}, "crnn_start_pdfium"))();
    return static_cast<const PdfModule*>(
        find_in_module({"pdf", kNeed, kRemedy}, "crnn_pdf_module"));
  }();
  return module;
}

}  // namespace crnn::data
