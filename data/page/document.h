#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/system/file.h"
#include "data/system/input_error.h"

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
  bool is_signed = false;         ///< Whether it is a PDF with a digital signature.
  std::string encoding = "auto";  ///< Of an XML file that declares none.
  bool has_ground_truth = false;  ///< Whether an XML file has a line with text of index 0.
  FileStamp path_stamp = {};      ///< When it was opened.
  FileStamp scan_stamp = {};

  bool is_xml() const { return kind == Kind::alto || kind == Kind::page_xml; }
  /// Its files are opened again for each page. Throws InputError if they are no longer the same.
  void require_unchanged() const {
    const bool changed = stamp_of(path) != path_stamp;
    if (!changed && stamp_of(scan) == scan_stamp) return;
    throw InputError((changed ? path : scan) +
                     ": the file was changed or removed while it was being read");
  }
};

}  // namespace crnn::data
