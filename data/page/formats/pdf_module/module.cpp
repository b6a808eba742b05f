#include "data/page/formats/pdf.h"
#include "data/page/formats/pdf_module/draw_page.h"
#include "data/page/formats/pdf_module/open_pdf.h"
#include "data/page/formats/pdf_module/searchable_pdf.h"

namespace crnn::data {

extern "C" const PdfModule crnn_pdf_module{count_pdf_pages, draw_pdf_page, open_pdf_writer};

}  // namespace crnn::data
