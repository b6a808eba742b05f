#include "data/page/page.h"

#include <cmath>

#include <fmt/format.h>

#include "data/image/codecs/decode.h"
#include "data/system/input_error.h"
#include "data/system/random.h"

namespace crnn::data {

bool StatedSize::is_usable() const {
  const auto usable = [](double length) { return length >= 1 && length <= kMaxImagePixels; };
  return usable(width) && usable(height);
}

std::string Page::place() const {
  return pages_in_source > 1 ? fmt::format("{}: page {}", source, number) : source;
}

Box Page::box_of(const Line& line) const {
  return intersection_of(bounding_box(line.shape.outline), {0, 0, size.width, size.height});
}

std::vector<Block> blocks_of(const Page& page) {
  std::vector<Block> blocks;
  for (const Page::Line& line : page.lines) {
    if (blocks.empty() || blocks.back().lines.back().block != line.block) {
      blocks.push_back({{}, {&line, 0}});
    }
    auto& [box, lines] = blocks.back();
    box = union_of(box, page.box_of(line));
    lines = {lines.data(), lines.size() + 1};
  }
  return blocks;
}

LineShape in_pixels(LineShape shape, StatedSize stated, Size pixels, const std::string& scan) {
  if (!stated.is_usable()) return shape;
  const double across = pixels.width / stated.width;
  const double down = pixels.height / stated.height;
  if (std::abs(across / down - 1) > 0.02) {
    throw InputError(fmt::format("{} is {}x{}, but its lines are for a page of {}x{}", scan,
                                 pixels.width, pixels.height, stated.width, stated.height));
  }
  for (auto* points : {&shape.outline, &shape.baseline}) {
    for (Point& point : *points) point = {point.x * across, point.y * down};
  }
  return shape;
}

std::uint64_t fingerprint_of(const Image& pixels) {
  const std::string_view samples(reinterpret_cast<const char*>(pixels.samples.data()),
                                 pixels.samples.size());
  return Random{fingerprint(samples), static_cast<std::uint64_t>(pixels.width)}.next();
}

}  // namespace crnn::data
