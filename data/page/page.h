#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/image/raster.h"
#include "data/page/geometry.h"
#include "data/text/unicode.h"

namespace crnn::data {

/// A page's size in the units of an ALTO or PAGE file: pixels of some scan, tenths of a millimetre,
/// or others.
struct StatedSize {
  double width = 0;
  double height = 0;

  bool is_stated() const { return width > 0 && height > 0; }
  /// Whether a page can really have this size.
  bool is_usable() const;
};

/// A page and its lines, in reading order. The file formats, the line finder and the reader all
/// pass this one type.
struct Page {
  struct Word {
    Text text;
    Text glyphs;  ///< The characters in display order, from left to right.
    Box box;
    float confidence = 0;
    /// Where it stands, even on a tilted line: the left and right ends of its base, and the step
    /// from there to the top of its line.
    Point start = {};
    Point end = {};
    Point up = {};
  };

  /// What a person decided about a line in `crnn review`.
  /// `overruled` means that they have edited the line in its XML file since.
  enum class Review : std::uint8_t { none, accepted, rejected, overruled };

  struct Line {
    /// Unique on its page. A repeated ID gets `~1`, `~2` and so on, and a missing one is a number.
    std::string id;
    std::string text;
    LineShape shape;
    int text_index = 0;  ///< PAGE gives ground truth the lowest index, and OCR output a higher one.
    int block = 0;       ///< Consecutive lines with one number are a paragraph or column.
    int xml_line = 0;    ///< The line number of its element, if it is from an XML file.
    int xml_index = 0;   ///< Among the TextLine elements of that file, from 0.
    int order = 0;       ///< The place of its region in the ReadingOrder of that file.

    /// The text that training would use: an XML file's ground truth, or a correction of it.
    std::string label = {};
    Review review = Review::none;

    /// Whether `text` is a person's, which a model only aligns. Our XML files keep this mark.
    bool is_typed = false;
    bool is_read = false;  ///< Whether a model has filled in `text` and the three members below.
    float confidence = 0;
    std::optional<float> calibrated_confidence = {};
    std::vector<Word> words = {};
  };

  std::string source = {};  ///< The file that it was opened from: an image, a PDF, ALTO or PAGE.
  int number = 1;           ///< Among the pages of that file, from 1.
  int pages_in_source = 1;
  /// The file with its pixels. Until they are loaded, this is the name that an XML file gives.
  std::string scan = {};
  StatedSize stated_size = {};
  std::uint64_t stated_fingerprint = 0;  ///< Of the scan that an XML file of ours was made from.

  // Known once its pixels are loaded. Until then, shapes are in the units of `stated_size`.
  Size size = {};
  Resolution resolution = {};
  std::uint64_t fingerprint = 0;  ///< A hash of its grey pixels, independent of the file format.

  std::vector<Line> lines = {};
  bool lines_were_found = false;  ///< Whether the lines come from the line finder and not from XML.
  bool is_resegmented = false;    ///< Whether a review has replaced its lines.
  bool right_to_left = false;

  /// For messages: the source, and the page's number if the source has several.
  std::string place() const;
  /// The part of the line's bounding box that is on the page.
  Box box_of(const Line& line) const;
};

struct ScannedPage {
  Image pixels;
  Page page;
};

/// A run of a page's lines with one block number.
struct Block {
  Box box;
  std::span<const Page::Line> lines;
};

std::vector<Block> blocks_of(const Page& page);

/// Converts a shape from the units of `stated` to the pixels of a scan. Throws InputError, naming
/// `scan`, if the two sizes differ in their proportions.
LineShape in_pixels(LineShape shape, StatedSize stated, Size pixels, const std::string& scan);

/// A hash of the image's size and samples.
std::uint64_t fingerprint_of(const Image& pixels);

/// Whether an image that was given as one line is more likely a page.
inline bool looks_like_page(Size size) {
  return size.height >= 500 && size.width <= 2 * size.height;
}

}  // namespace crnn::data
