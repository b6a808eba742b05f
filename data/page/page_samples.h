#pragma once

#include <span>

#include "data/base/folders.h"
#include "data/image/cut_line.h"
#include "data/page/xml_file.h"
#include "data/sources/listing.h"

namespace crnn::data {

/// A scanned page with its transcribed lines, in either XML format.
struct Page {
  struct Line {
    pugi::xml_node element;
    std::string id;
    std::string text;
    LineShape shape;
    int text_index = 0;  ///< Ground truth has the lowest, and OCR output a higher one.
  };

  std::string image;  ///< As the file names it; may be empty.
  cv::Size2d size;    ///< In the units of the shapes. Empty if they are pixels of the image.
  std::vector<Line> lines;
};

/// Adds the lines that `read` finds in each XML file. A file that cannot be read is one rejection.
void add_pages(const FolderIndex& folder, std::span<const std::string> names,
               const ListingOptions& options, Page (*read)(pugi::xml_node root), Listing& listing);

/// From `x,y x,y` or `x y x y`. Empty if it is anything else.
std::vector<cv::Point2d> parse_points(std::string_view text);

}  // namespace crnn::data
