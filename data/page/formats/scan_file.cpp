#include "data/page/formats/scan_file.h"

#include <filesystem>

#include <fmt/format.h>

#include "data/image/color.h"
#include "data/page/formats/find_scan.h"
#include "data/page/formats/pdf.h"
#include "data/page/formats/tiff.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace {

using Kind = Document::Kind;

Scan decode_page(const Document& document, std::size_t index, int channels) {
  if (document.kind == Kind::pdf) {
    Scan scan = pdf_module().draw_page(document, index);
    return {with_channels(std::move(scan.pixels), channels), scan.resolution};
  }
  if (document.kind == Kind::tiff)
    return decode_tiff_page(document.path, document.tiff_directories[index], channels);
  const std::optional<std::string> bytes = read_regular_file(document.scan);
  if (!bytes)
    throw InputError(fmt::format("{}: its image {} is missing", document.path, document.scan),
                     "put it beside the XML file");
  if (document.is_xml()) check_described_scan(*bytes, document.scan, 0, {});
  if (document.kind == Kind::line) require_single_image(*bytes, document.path);
  return decode_scan(*bytes, channels, document.scan);
}

}  // namespace

bool is_pdf(const std::string& path) {
  return has_extension(path, {".pdf"}) ||
         (!is_image_name(path) && read_head(path).starts_with("%PDF-"));
}

void count_scans(Document& document) {
  const std::string& path = document.path;
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) {
    throw InputError(path + (std::filesystem::exists(path, error) ? ": this is not a regular file"
                                                                  : ": no such file or folder"));
  }
  const std::string head = read_head(path);
  document.pages = 1;
  if (is_pdf(path)) {
    document.kind = Kind::pdf;
    pdf_module().count_pages(document);
  } else if (document.kind != Kind::line && (head.starts_with("II") || head.starts_with("MM"))) {
    document.kind = Kind::tiff;
    document.tiff_directories = find_tiff_pages(path, kMaxPagesInFile);
    document.pages = document.tiff_directories.size();
  }
  if (document.pages == 0) throw InputError(path + ": the file has no pages");
  if (document.pages > kMaxPagesInFile) {
    throw InputError(fmt::format("{}: the file has over {} pages", path, kMaxPagesInFile),
                     "split it");
  }
}

Document open_scans(const std::string& path) {
  const FileStamp stamp = stamp_of(path);
  Document document{.path = path, .scan = path, .path_stamp = stamp, .scan_stamp = stamp};
  count_scans(document);
  return document;
}

void require_single_image(std::string_view bytes, const std::string& path) {
  if (!read_image_header(bytes).value_or(ImageHeader()).has_more_pages) return;
  throw InputError(path + ": this has several pages, so it is not one line", "add --pages");
}

Scan load_scan(const Document& document, std::size_t index, int channels) {
  if (index >= document.pages)
    throw InputError(fmt::format("{}: there is no page {}, since it has {}", document.path,
                                 index + 1, document.pages));
  // The first check gives a removed file the right message, and the second catches a change
  // meanwhile.
  document.require_unchanged();
  Scan scan = decode_page(document, index, channels);
  document.require_unchanged();
  if (document.kind == Kind::line) scan.resolution = {};
  return scan;
}

ScannedPage load_scan_of(Page page, const Document& document, std::size_t index, int channels) {
  auto [pixels, resolution] = load_scan(document, index, channels);
  page.number = static_cast<int>(index) + 1;
  page.pages_in_source = static_cast<int>(document.pages);
  page.scan = document.scan;
  page.size = pixels.size();
  page.resolution = resolution;
  // A JPEG decoder's grey differs from the grey of its colours, so it is asked for again.
  const bool converts = document.kind == Kind::pdf || document.kind == Kind::tiff;
  page.fingerprint = channels == 1
                         ? fingerprint_of(pixels)
                         : fingerprint_of(converts ? with_channels(pixels, 1)
                                                   : load_scan(document, index, 1).pixels);
  return {std::move(pixels), std::move(page)};
}

}  // namespace crnn::data
