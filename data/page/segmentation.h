#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/page/page.h"

namespace crnn::data {

/// The lines of a page as a person left them in a review. They replace those that are found or
/// given.
struct Segmentation {
  struct Line {
    std::string id;
    LineShape shape;
    int block = 0;
    bool is_drawn = false;  ///< Whether the review made it. Otherwise it was found or given.
    Text label =
        {};  ///< What a drawn line took over from the labels of the lines that it replaced.
  };

  std::string scan;
  int number = 1;          ///< Among the pages of that file.
  std::uint64_t page = 0;  ///< The fingerprint of its pixels.
  Size size = {};
  /// `fingerprint_of_boxes` of the lines that it began from. An XML file whose lines have changed
  /// since wins.
  std::uint64_t was = 0;
  bool is_complete =
      false;  ///< Whether every line is marked, so that a line finder may learn from it.
  std::int64_t time = 0;
  std::vector<Line> lines = {};

  Box box_of(const Line& line) const {
    return intersection_of(bounding_box(line.shape.outline), {0, 0, size.width, size.height});
  }
};

/// It does not depend on their order, or on empty boxes.
std::uint64_t fingerprint_of_boxes(std::span<const Box> boxes);

/// Gives the page these lines. Those that it has already keep their text.
void resegment(Page& page, const Segmentation& segmentation);

}  // namespace crnn::data
