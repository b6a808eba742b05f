#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace crnn::data {

inline constexpr std::size_t kMaxPagesInFile = 20'000;

/// One input file, of one page or many.
struct Document {
  enum class Kind { line, image, tiff, pdf, alto, page_xml };

  std::string path;
  Kind kind = Kind::image;
  std::string scan = {};   ///< The image file: `path` itself, or an XML file's image.
  std::string error = {};  ///< Why it cannot be read. It then has no pages.
  std::size_t pages = 0;
  std::vector<std::uint64_t> tiff_directories = {};
  std::vector<double> pdf_resolutions = {};

  bool is_xml() const { return kind == Kind::alto || kind == Kind::page_xml; }
};

}  // namespace crnn::data
