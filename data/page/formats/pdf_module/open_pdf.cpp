#include "data/page/formats/pdf_module/open_pdf.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <qpdf/ClosedFileInputSource.hh>
#include <qpdf/QPDFPageDocumentHelper.hh>

#include "data/system/input_error.h"

namespace crnn::data {
namespace {

using Rectangle = QPDFObjectHandle::Rectangle;

/// qpdf's own list of fields leaves out those without a widget, as an invisible signature may be.
std::vector<QPDFObjectHandle> signed_fields(QPDF& pdf) {
  std::vector<QPDFObjectHandle> found;
  QPDFObjectHandle form = pdf.getRoot().getKey("/AcroForm");
  if (!form.isDictionary()) return found;
  QPDFObjGen::set seen;
  for (std::vector lists = {form.getKey("/Fields")}; !lists.empty();) {
    QPDFObjectHandle list = lists.back();
    lists.pop_back();
    if (!list.isArray() || !seen.add(list)) continue;
    for (QPDFObjectHandle& field : list.getArrayAsVector()) {
      if (!field.isDictionary() || !seen.add(field)) continue;
      QPDFObjectHandle value = field.getKey("/V");
      if (value.isDictionary() && value.hasKey("/ByteRange")) found.push_back(field);
      lists.push_back(field.getKey("/Kids"));
    }
  }
  return found;
}

bool is_empty(const Rectangle& box) {
  return box.urx <= box.llx || box.ury <= box.lly;
}

}  // namespace

void open_pdf(QPDF& pdf, const std::string& file, bool stay_open) {
  pdf.setSuppressWarnings(true);
  try {
    if (stay_open) {
      pdf.processFile(file.c_str());
    } else {
      pdf.processInputSource(std::make_shared<ClosedFileInputSource>(file.c_str()));
    }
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

void count_pdf_pages(Document& document) {
  QPDF pdf;
  open_pdf(pdf, document.path);
  try {
    QPDFObjectHandle stated = pdf.getRoot().getKey("/Pages").getKey("/Count");
    const long long expected = stated.isInteger() ? stated.getIntValue() : 0;
    document.pages = pdf.getAllPages().size();
    if (std::cmp_less(document.pages, expected))
      throw std::runtime_error(
          fmt::format("only {} of its {} pages are there", document.pages, expected));
    document.is_signed = !signed_fields(pdf).empty();
  } catch (const std::exception& error) {
    throw InputError(document.path + ": the PDF is damaged: " + error.what());
  }
}

void remove_signatures(QPDF& pdf) {
  for (QPDFObjectHandle& field : signed_fields(pdf)) {
    for (const char* key : {"/V", "/Lock", "/AP"}) field.removeKey(key);
  }
  pdf.getRoot().removeKey("/Perms");
  if (QPDFObjectHandle form = pdf.getRoot().getKey("/AcroForm"); form.isDictionary())
    form.removeKey("/SigFlags");
}

Rectangle visible_box(QPDFPageObjectHelper& page) {
  constexpr double kLetterWidth = 612;  // What viewers assume.
  constexpr double kLetterHeight = 792;
  Rectangle media = page.getMediaBox().getArrayAsRectangle();
  if (is_empty(media)) media = {0, 0, kLetterWidth, kLetterHeight};
  const Rectangle crop = page.getCropBox().getArrayAsRectangle();
  if (is_empty(crop)) return media;
  return {std::max(media.llx, crop.llx), std::max(media.lly, crop.lly),
          std::min(media.urx, crop.urx), std::min(media.ury, crop.ury)};
}

}  // namespace crnn::data
