#include "data/page/formats/pdf_module/scan_page.h"

#include <fmt/format.h>
#include <qpdf/Pl_Flate.hh>
#include <qpdf/QPDF.hh>
#include <qpdf/QPDFPageDocumentHelper.hh>

#include "data/image/codecs/decode.h"
#include "data/image/color.h"
#include "data/page/formats/tiff.h"
#include "data/system/file.h"

namespace crnn::data {
namespace {

using Object = QPDFObjectHandle;

Image pixels_of(const Document& document, int number) {
  return without_unused_color(
      document.kind == Document::Kind::tiff
          ? decode_tiff_page(document.path, document.tiff_directories[number - 1], 3).pixels
          : decode_image(read_file(document.scan), 3, document.scan));
}

Object image_of(QPDF& pdf, const Document& document, const Page& page) {
  const ImageHeader header =
      read_image_header(document.kind == Document::Kind::tiff ? "" : read_file(document.scan))
          .value_or(ImageHeader());
  const bool keeps_bytes = header.is_common_jpeg && header.orientation == 1 &&
                           (header.jpeg_components == 1 || header.jpeg_components == 3);
  const int channels =
      keeps_bytes ? header.jpeg_components : pixels_of(document, page.number).channels;
  Object image = pdf.newStream();
  image.replaceDict(Object::parse(fmt::format(
      "<< /Type /XObject /Subtype /Image /Width {} /Height {} /BitsPerComponent 8 /ColorSpace {} "
      ">>",
      page.size.width, page.size.height, channels == 1 ? "/DeviceGray" : "/DeviceRGB")));
  const auto provide = [&document, number = page.number, keeps_bytes](Pipeline* out) {
    if (keeps_bytes) {
      *out << read_file(document.scan);
      return out->finish();
    }
    const Image pixels = pixels_of(document, number);
    Pl_Flate deflate("scan", out, Pl_Flate::a_deflate);
    deflate.write(pixels.samples.data(), pixels.samples.size());
    deflate.finish();
  };
  image.replaceStreamData(provide, Object::newName(keeps_bytes ? "/DCTDecode" : "/FlateDecode"),
                          Object::newNull());
  return image;
}

}  // namespace

QPDFPageObjectHelper add_scan_page(QPDF& pdf, const Document& document, const Page& page) {
  const auto in_points = [](int pixels, double per_inch) {
    return 72.0 * pixels / (per_inch > 0 ? per_inch : Resolution::kUsual);
  };
  const double width = in_points(page.size.width, page.resolution.x);
  const double height = in_points(page.size.height, page.resolution.y);
  Object added = pdf.makeIndirectObject(Object::parse(
      fmt::format("<< /Type /Page /MediaBox [0 0 {:.2f} {:.2f}] /Resources << /XObject << >> >> >>",
                  width, height)));
  added.getKey("/Resources").getKey("/XObject").replaceKey("/Scan", image_of(pdf, document, page));
  added.replaceKey("/Contents", pdf.newStream(fmt::format("{:.2f} 0 0 {:.2f} 0 0 cm /Scan Do\n",
                                                          width, height)));
  QPDFPageDocumentHelper(pdf).addPage(added, /*first=*/false);
  return added;
}

}  // namespace crnn::data
