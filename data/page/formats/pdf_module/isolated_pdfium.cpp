// A module that only loads PDFium. PDFium has a FreeType of its own, which must not be mixed with
// the program's, so this is loaded first and in isolation.

#include "data/page/formats/pdf_module/pdfium.h"

namespace crnn::data {

extern "C" void crnn_start_pdfium() {
  pdfium::FPDF_InitLibrary();
}

}  // namespace crnn::data
