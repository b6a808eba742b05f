// Writes searchable PDFs: the unchanged scan under invisible text. A PDF input keeps its own pages,
// and an image is put on a new page.

#include <cstdio>

#include <fmt/format.h>
#include <qpdf/Pl_Flate.hh>
#include <qpdf/Pl_OStream.hh>
#include <qpdf/Pl_String.hh>
#include <qpdf/QPDFPageDocumentHelper.hh>
#include <qpdf/QPDFWriter.hh>

#include "data/image/codecs/decode.h"
#include "data/image/color.h"
#include "data/page/formats/page_writer.h"
#include "data/page/formats/pdf_module/open_pdf.h"
#include "data/page/formats/pdf_module/text_layer.h"
#include "data/page/formats/tiff.h"
#include "data/system/file.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace {

using Object = QPDFObjectHandle;

constexpr double kPointsPerPixel = 72.0 / 300;

/// Pages of a TIFF are decoded again as they are written, so that they need not be kept in memory.
Image pixels_of(const Document& document, int number, int channels) {
  if (document.kind != Document::Kind::tiff) {
    return decode_image(read_file(document.scan), channels, document.scan);
  }
  return decode_tiff_page(document.path, document.tiff_directories[number - 1], channels).pixels;
}

int channels_of(const Image& rgb) {
  for (std::size_t i = 0; i < rgb.samples.size(); i += 3) {
    if (rgb.samples[i] != rgb.samples[i + 1] || rgb.samples[i] != rgb.samples[i + 2]) return 3;
  }
  return 1;
}

Object image_of(QPDF& pdf, const Document& document, const Page& read) {
  const std::string bytes = document.kind == Document::Kind::tiff ? "" : read_file(document.scan);
  const ImageHeader header = read_image_header(bytes).value_or(ImageHeader());
  const bool as_it_is =
      header.orientation == 1 && (header.jpeg_components == 1 || header.jpeg_components == 3);
  const int channels =
      as_it_is ? header.jpeg_components : channels_of(pixels_of(document, read.number, 3));
  Object image = pdf.newStream();
  image.replaceDict(Object::parse(fmt::format(
      "<< /Type /XObject /Subtype /Image /Width {} /Height {} /BitsPerComponent 8 /ColorSpace {} "
      ">>",
      read.size.width, read.size.height, channels == 1 ? "/DeviceGray" : "/DeviceRGB")));
  if (as_it_is) {
    image.replaceStreamData(bytes, Object::newName("/DCTDecode"), Object::newNull());
    return image;
  }
  const auto provide = [&document, number = read.number, channels](Pipeline* out) {
    const Image pixels = pixels_of(document, number, channels);
    Pl_Flate deflate("scan", out, Pl_Flate::a_deflate);
    deflate.write(pixels.samples.data(), pixels.samples.size());
    deflate.finish();
  };
  image.replaceStreamData(provide, Object::newName("/FlateDecode"), Object::newNull());
  return image;
}

class PdfWriter final : public PageWriter {
 public:
  explicit PdfWriter(WriterTarget target) : target_(std::move(target)) {
    is_pdf() ? open_pdf(pdf_, target_.document.path) : pdf_.emptyPDF();
    own_pages_ = QPDFPageDocumentHelper(pdf_).getAllPages();
    layers_.emplace(pdf_);
  }

  void add(const Page& read) override try {
    QPDFPageObjectHelper page = is_pdf() ? own_pages_.at(read.number - 1) : new_page(read);
    // Pages may share their resources, so each form has a name of its own.
    Object resources = page.getAttribute("/Resources", /*copy_if_shared=*/true);
    if (!resources.isDictionary()) {
      resources = page.getObjectHandle().replaceKeyAndGetNew("/Resources", Object::newDictionary());
    }
    resources.mergeResources(Object::parse("<< /XObject << >> >>"));
    const std::string name = resources.getUniqueResourceName("/Text", next_suffix_);
    const Object form = layers_->form_of(read);
    resources.getKey("/XObject").replaceKey(name, form);
    const std::string drawing = page.placeFormXObject(
        form, name, page.getCropBox().getArrayAsRectangle(), /*invert_transformations=*/true,
        /*allow_shrink=*/true, /*allow_expand=*/true);
    page.addPageContents(pdf_.newStream("q\n"), /*first=*/true);
    page.addPageContents(pdf_.newStream("\nQ\n" + drawing), /*first=*/false);
  } catch (const QPDFExc& error) {
    refuse(error);
  }

  void finish() override try {
    layers_->finish();
    Pl_OStream out("output", target_.out);
    QPDFWriter writer(pdf_);
    writer.setOutputPipeline(&out);
    writer.setDecodeLevel(qpdf_dl_none);
    if (!pdf_.isEncrypted()) writer.setDeterministicID(true);
    writer.write();
  } catch (const QPDFExc& error) {
    refuse(error);
  }

 private:
  /// qpdf reads objects as it needs them, so damage may show only now.
  [[noreturn]] void refuse(const QPDFExc& error) const {
    throw InputError(target_.document.path + ": the PDF is damaged: " + error.getMessageDetail());
  }

  bool is_pdf() const { return target_.document.kind == Document::Kind::pdf; }

  QPDFPageObjectHelper new_page(const Page& read) {
    const StatedSize size{read.size.width * kPointsPerPixel, read.size.height * kPointsPerPixel};
    Object page = pdf_.makeIndirectObject(Object::parse(fmt::format(
        "<< /Type /Page /MediaBox [0 0 {:.2f} {:.2f}] /Resources << /XObject << >> >> >>",
        size.width, size.height)));
    page.getKey("/Resources")
        .getKey("/XObject")
        .replaceKey("/Scan", image_of(pdf_, target_.document, read));
    page.replaceKey("/Contents", pdf_.newStream(fmt::format("{:.2f} 0 0 {:.2f} 0 0 cm /Scan Do\n",
                                                            size.width, size.height)));
    QPDFPageDocumentHelper(pdf_).addPage(page, /*first=*/false);
    return page;
  }

  WriterTarget target_;
  QPDF pdf_;
  std::vector<QPDFPageObjectHelper> own_pages_;
  std::optional<TextLayers> layers_;
  int next_suffix_ = 1;
};

}  // namespace

extern "C" const OpenWriter crnn_pdf_writer =
    [](const WriterTarget& target) -> std::unique_ptr<PageWriter> {
  return std::make_unique<PdfWriter>(target);
};

}  // namespace crnn::data
