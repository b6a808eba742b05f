#include "data/page/document.h"

#include <filesystem>

#include <fmt/format.h>

#include "data/base/file.h"
#include "data/base/input_error.h"
#include "data/image/decode.h"
#include "data/page/tiff_pages.h"
#include "data/page/xml_file.h"
#include "data/page/xml_pages.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

using Kind = Document::Kind;

bool is_pdf(const std::string& path) {
  return has_extension(path, {".pdf"}) ||
         (!is_image_name(path) && read_head(path).starts_with("%PDF-"));
}

void count_pages(Document& document, bool images_are_pages, PdfResolutions (*resolutions)()) {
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
    document.pdf_resolutions = resolutions()(path);
    document.pages = document.pdf_resolutions.size();
  } else if (has_extension(name, {".xml"})) {
    document.kind = is_xml_of(folder, name, "alto") ? Kind::alto : Kind::page_xml;
    if (!holds_pages(path)) throw InputError(path + ": this XML is neither ALTO nor PAGE");
    document.scan = find_scan(folder, name, read_xml_page(document).image);
  } else if (!images_are_pages) {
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

Image load_pixels(const Document& document, std::size_t index, int channels) {
  if (document.kind == Kind::pdf) {
    return draw_pdf_page(document.path, static_cast<int>(index) + 1,
                         document.pdf_resolutions[index], channels);
  }
  if (document.kind == Kind::tiff) {
    return decode_tiff_page(document.path, document.tiff_directories[index], channels);
  }
  if (const auto bytes = read_regular_file(document.scan)) {
    return decode_image(*bytes, channels, document.scan);
  }
  throw InputError(fmt::format("{}: its image {} is missing", document.path, document.scan),
                   "put it beside the XML file");
}

}  // namespace

bool holds_pages(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  const std::string name = fs::path(path).filename();
  return is_xml_of(folder, name, "alto") || is_xml_of(folder, name, "PcGts") || is_pdf(path);
}

Document open_document(const std::string& path, bool images_are_pages,
                       PdfResolutions (*resolutions)()) {
  Document document{.path = path, .scan = path};
  try {
    count_pages(document, images_are_pages, resolutions);
  } catch (const InputError& error) {
    document.error = error.what();
    document.pages = 0;
  }
  return document;
}

Page read_xml_page(const Document& document) {
  TextReader reader("auto");
  const XmlFile xml(document.path, reader);
  try {
    Page page = (document.kind == Kind::alto ? read_alto : read_page_xml)(xml.root());
    pugi::xml_node region;
    int block = -1;
    for (Page::Line& line : page.lines) {
      const pugi::xml_node element = std::exchange(line.element, {});
      if (std::exchange(region, element.parent()) != element.parent()) ++block;
      line.block = block;
    }
    return page;
  } catch (const InputError& error) {
    throw InputError(document.path + ": " + error.what());
  }
}

ScannedPage load_page(const Document& document, std::size_t index, int channels) {
  ScannedPage scanned{load_pixels(document, index, channels), {}, {}};
  auto& [pixels, page, units] = scanned;
  if (document.is_xml()) page = read_xml_page(document);
  for (Page::Line& line : page.lines) {
    line.shape = in_pixels(std::move(line.shape), page.size, pixels.size(), document.scan);
  }
  const cv::Size2d size(pixels.width, pixels.height);
  units = is_usable_size(page.size) ? page.size : size;
  page.size = size;
  page.image = document.scan;
  if (document.kind == Kind::line) {
    const cv::Point2d far(size.width - 1, size.height - 1);
    page.lines.emplace_back().shape.outline = {{0, 0}, {far.x, 0}, far, {0, far.y}};
  }
  return scanned;
}

}  // namespace crnn::data
