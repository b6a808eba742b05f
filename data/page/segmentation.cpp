#include "data/page/segmentation.h"

#include <algorithm>

#include <fmt/format.h>

#include "data/system/random.h"

namespace crnn::data {

std::uint64_t fingerprint_of_boxes(std::span<const Box> boxes) {
  std::uint64_t sum = 0;
  for (const Box& box : boxes) {
    if (!box.empty())
      sum += fingerprint(fmt::format("{} {} {} {}", box.x, box.y, box.width, box.height));
  }
  return sum;
}

void resegment(Page& page, const Segmentation& segmentation) {
  std::vector<Page::Line> lines;
  for (const Segmentation::Line& line : segmentation.lines) {
    const auto own = std::ranges::find(page.lines, line.id, &Page::Line::id);
    lines.push_back(own != page.lines.end() ? *own
                                            : Page::Line{line.id, to_utf8(line.label), line.shape});
    lines.back().block = line.block;
  }
  page.lines = std::move(lines);
  page.is_resegmented = true;
}

}  // namespace crnn::data
