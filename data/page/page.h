#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pugixml.hpp>

#include "data/image/cut_line.h"
#include "data/image/raster.h"
#include "data/text/unicode.h"

namespace crnn::data {

/// A scanned page and its lines, given or found, in reading order. The readers of ALTO and PAGE,
/// the line finder and every writer share it.
struct Page {
  struct Word {
    Text text;
    Text glyphs;  ///< As they stand, from left to right.
    cv::Rect box;
    float confidence = 0;
  };

  struct Line {
    pugi::xml_node element;  ///< If it is from a file that is still open.
    std::string id;
    std::string text;
    LineShape shape;
    int text_index = 0;         ///< Ground truth has the lowest, and OCR output a higher one.
    int block = 0;              ///< Neighbours with the same number are one paragraph or column.
    bool is_recovered = false;  ///< From ink that the layout library took for no text.
    // Known once it has been read:
    float confidence = 0;
    std::optional<float> calibrated_confidence = {};
    std::vector<Word> words = {};
  };

  std::string image;  ///< As the file names it; may be empty.
  cv::Size2d size;    ///< In the units of the shapes. Empty if they are pixels of the image.
  std::vector<Line> lines;
};

/// Around its outline.
cv::Rect box_of(const LineShape& shape);

/// Coordinates may be in tenths of a millimetre, or belong to a larger scan of the page. `size` is
/// the page's in their units. Throws InputError, naming `scan`, if the proportions differ.
LineShape in_pixels(LineShape shape, cv::Size2d size, Size pixels, const std::string& scan);

/// Whether a page can have this size.
bool is_usable_size(cv::Size2d size);

/// Whether an image that was given as one line is more likely a page.
inline bool looks_like_page(Size size) {
  return size.height >= 500 && size.width <= 2 * size.height;
}

}  // namespace crnn::data
