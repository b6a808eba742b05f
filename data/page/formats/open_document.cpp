#include "data/page/formats/open_document.h"

#include <algorithm>
#include <filesystem>

#include "data/page/formats/alto.h"
#include "data/page/formats/find_scan.h"
#include "data/page/formats/page_xml.h"
#include "data/page/formats/xml_file.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace {

namespace fs = std::filesystem;
using Kind = Document::Kind;

void count_pages(Document& document, const DocumentOptions& options) {
  const std::string& path = document.path;
  if (std::error_code error;
      !has_extension(path, {".xml"}) || !fs::is_regular_file(path, error) || is_pdf(path)) {
    if (!options.images_are_pages) document.kind = Kind::line;
    return count_scans(document);
  }
  const fs::path folder = fs::path(path).parent_path();
  const std::string name = fs::path(path).filename();
  document.pages = 1;
  document.kind = is_xml_of(folder, name, "alto") ? Kind::alto : Kind::page_xml;
  if (!holds_pages(path)) throw InputError(path + ": this XML is neither ALTO nor PAGE");
  const Page page = read_xml_page(document, options.log);
  document.scan = find_scan(folder, name, page.scan);
  document.has_ground_truth = std::ranges::any_of(page.lines, [](const Page::Line& line) {
    return line.text_index == 0 && !strip(line.text).empty();
  });
}

}  // namespace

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
  auto [pixels, page] =
      load_scan_of(document.is_xml() ? read_xml_page(document) : Page{.source = document.path},
                   document, index, channels);
  check_described_scan({}, page.scan, page.stated_fingerprint,
                       [now = page.fingerprint] { return now; });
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
