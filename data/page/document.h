#pragma once

#include <string>
#include <vector>

#include "data/page/page.h"
#include "data/page/pdf_pages.h"

namespace crnn::data {

inline constexpr std::size_t kMaxPagesInFile = 20'000;

/// One input file, of one page or many.
struct Document {
  enum class Kind { line, image, tiff, pdf, alto, page_xml };

  std::string path;
  Kind kind = Kind::image;
  std::string scan = {};   ///< The file with its pixels: itself, or the image of an XML file.
  std::string error = {};  ///< Why it cannot be read. It then has no pages.
  std::size_t pages = 0;
  std::vector<std::uint64_t> tiff_directories = {};
  std::vector<double> pdf_resolutions = {};

  bool is_xml() const { return kind == Kind::alto || kind == Kind::page_xml; }
};

/// Whether the file is a PDF, ALTO or PAGE, by its name and its start.
bool holds_pages(const std::string& path);

/// Tells the kind by the content, and counts the pages. Unless `images_are_pages`, an image is one
/// line. `resolutions` is called only for a PDF.
Document open_document(const std::string& path, bool images_are_pages,
                       PdfResolutions (*resolutions)());

struct ScannedPage {
  Image pixels;
  Page page;         ///< With its size and shapes in those pixels.
  cv::Size2d units;  ///< The size in the units of its XML file, if it has one.
};

/// Page `index`, from 0. Only that of an XML file, or of a single line, comes with lines. Throws
/// InputError.
ScannedPage load_page(const Document& document, std::size_t index, int channels);

/// The lines and texts of an XML file, without the scan. Throws InputError.
Page read_xml_page(const Document& document);

}  // namespace crnn::data
