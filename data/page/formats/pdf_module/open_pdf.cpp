#include "data/page/formats/pdf_module/open_pdf.h"

#include <algorithm>
#include <cmath>

#include <qpdf/QPDFPageDocumentHelper.hh>

#include "data/page/formats/pdf.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace {

double resolution_of(QPDFPageObjectHelper& page) {
  constexpr double kUsual = 300;
  constexpr double kLeastScanPixels = 500'000;
  constexpr double kMostPixels = 50'000'000;
  const QPDFObjectHandle::Rectangle box = page.getCropBox().getArrayAsRectangle();
  const double square_inches = std::max(1.0, (box.urx - box.llx) * (box.ury - box.lly)) / 72 / 72;
  double pixels = 0;
  page.forEachImage(true, [&](QPDFObjectHandle& image, QPDFObjectHandle&, const std::string&) {
    QPDFObjectHandle facts = image.getDict();
    pixels = std::max(pixels, facts.getKey("/Width").getNumericValue() *
                                  facts.getKey("/Height").getNumericValue());
  });
  // The largest image may be an illustration and not a scan, so a page of ordinary size is drawn at
  // no less than 200 pixels per inch.
  const double least = std::min(200.0, std::sqrt(4e6 / square_inches));
  const double own = std::max(least, std::sqrt(pixels / square_inches));
  return std::min(pixels >= kLeastScanPixels ? own : kUsual,
                  std::sqrt(kMostPixels / square_inches));
}

std::vector<double> resolutions(const std::string& file) {
  QPDF pdf;
  open_pdf(pdf, file);
  std::vector<double> all;
  try {
    for (QPDFPageObjectHelper& page : QPDFPageDocumentHelper(pdf).getAllPages()) {
      all.push_back(resolution_of(page));
    }
  } catch (const std::exception& error) {
    throw InputError(file + ": the PDF is damaged: " + error.what());
  }
  return all;
}

}  // namespace

void open_pdf(QPDF& pdf, const std::string& file) {
  pdf.setSuppressWarnings(true);
  try {
    pdf.processFile(file.c_str());
  } catch (const QPDFExc& error) {
    if (error.getErrorCode() == qpdf_e_password) {
      throw InputError(file + ": the PDF is encrypted",
                       "save a copy with no password, as qpdf --decrypt --password=... does");
    }
    throw InputError(file + ": the PDF is damaged: " + error.getMessageDetail());
  } catch (const std::runtime_error& error) {
    throw InputError(file + ": " + error.what());
  }
}

extern "C" const decltype(&pdf_resolutions) crnn_pdf_resolutions = resolutions;

}  // namespace crnn::data
