
#include "data/page/formats/open_document.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "data/image/codecs/decode.h"
#include "data/image/color.h"
#include "data/page/formats/alto.h"
#include "data/page/formats/find_scan.h"
#include "data/page/formats/page_xml.h"
#include "data/page/formats/pdf.h"
#include "data/page/formats/tiff.h"
#include "data/page/formats/xml_file.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

using Kind = Document::Kind;

bool is_pdf(const std::string& path) {
  return has_extension(path, {".pdf"}) ||
         (!is_image_name(path) && read_head(path).starts_with("%PDF-"));
}

void count_pages(Document& document, const DocumentOptions& options) {
  const std::string& path = document.path;
  const fs::path folder = fs::path(path).parent_path();
  const std::string name = fs::path(path).filename();
  std::error_code error;
  if (!fs::is_regular_file(path, error)) {
    throw InputError(path + (fs::exists(path, error) ? ": this is not a regular file"
                                                     : ": no such file or folder"));
  }
  const std::string head = read_head(path);
  document.pages = 1;
  if (is_pdf(path)) {
    document.kind = Kind::pdf;
    pdf_module().count_pages(document);
  } else if (has_extension(name, {".xml"})) {
    document.kind = is_xml_of(folder, name, "alto") ? Kind::alto : Kind::page_xml;
    if (!holds_pages(path)) throw InputError(path + ": this XML is neither ALTO nor PAGE");
    const Page page = read_xml_page(document, options.log);
    document.scan = find_scan(folder, name, page.scan);
    document.has_ground_truth = std::ranges::any_of(page.lines, [](const Page::Line& line) {
      return line.text_index == 0 && !strip(line.text).empty();
    });
  } else if (!options.images_are_pages) {
    document.kind = Kind::line;
  } else if (head.starts_with("II") || head.starts_with("MM")) {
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

void require_single_image(std::string_view bytes, const std::string& path) {
  if (!read_image_header(bytes).value_or(ImageHeader()).has_more_pages) return;
  throw InputError(path + ": this has several pages, so it is not one line", "add --pages");
}

bool holds_pages(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  const std::string name = fs::path(path).filename();
  return is_xml_of(folder, name, "alto") || is_xml_of(folder, name, "PcGts") || is_pdf(path);
}

Document open_document(const std::string& path, const DocumentOptions& options) {
  Document document{
      .path = path, .scan = path, .encoding = options.encoding, .path_stamp = stamp_of(path)};
  try {
    count_pages(document, options);
  } catch (const InputError& error) {
    document.error = error.what();
    document.pages = 0;
  }
  document.scan_stamp = stamp_of(document.scan);
  return document;
}

Scan load_scan(const Document& document, std::size_t index, int channels) {
  // The first check gives a removed file the right message, and the second catches a change
  // meanwhile.
  document.require_unchanged();
  Scan scan = decode_page(document, index, channels);
  document.require_unchanged();
  if (document.kind == Kind::line) scan.resolution = {};
  return scan;
}

Page read_xml_page(const Document& document, const Log& log) {
  TextReader reader(document.encoding, log);
  const XmlFile xml(document.path, reader);
  try {
    Page page = document.kind == Kind::alto ? read_alto(xml) : read_page_xml(xml);
    page.source = document.path;
    std::ranges::stable_sort(page.lines, {}, &Page::Line::order);
    return page;
  } catch (const InputError& error) {
    throw InputError(document.path + ": " + error.what());
  }
}

ScannedPage load_page(const Document& document, std::size_t index, int channels) {
  auto [pixels, resolution] = load_scan(document, index, channels);
  Page page = document.is_xml() ? read_xml_page(document) : Page{.source = document.path};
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
  check_described_scan({}, page.scan, page.stated_fingerprint, [&] { return page.fingerprint; });
  for (Page::Line& line : page.lines) {
    line.shape = in_pixels(std::move(line.shape), page.stated_size, page.size, page.scan);
  }
  if (document.kind == Kind::line) {
    page.lines.emplace_back().id = "p1_l1";
    page.lines.back().shape.outline = corners_of({0, 0, pixels.width - 1, pixels.height - 1});
  }
  return {std::move(pixels), std::move(page)};
}

}  // namespace crnn::data
