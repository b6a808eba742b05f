#include "data/page/line_identity.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <fmt/format.h>

namespace crnn::data {
namespace {

constexpr std::string_view kMark = "crnn:line ";

}  // namespace

std::string origin_comment(const LineIdentity& line) {
  const auto [x, y, width, height] = line.box;
  return fmt::format("{}{:016x} {} {} {} {};", kMark, line.page, x, y, width, height);
}

LineIdentity origin_in(std::string_view bytes) {
  constexpr int kLargest = 1 << 28;
  bytes = bytes.substr(0, 256);
  const std::size_t start = bytes.find(kMark);
  if (start == std::string_view::npos) return {};
  LineIdentity line;
  auto& [x, y, width, height] = line.box;
  std::istringstream in{std::string(bytes.substr(start + kMark.size()))};
  in >> std::hex >> line.page >> std::dec >> x >> y >> width >> height;
  const auto [least, most] = std::minmax({x, y, width, height});
  return in && least >= 0 && most < kLargest ? line : LineIdentity();
}

bool mark_one_line(const Box& a, const Box& b) {
  if (a.height > 3 * a.width && b.height > 3 * b.width) {
    return mark_one_line({a.y, a.x, a.height, a.width}, {b.y, b.x, b.height, b.width});
  }
  // Tools differ in the margins that they leave. But a line that is longer by over half its height
  // has other text, and the box of a slanted neighbour has another middle.
  const double height = std::max(a.height, b.height);
  const double slack = std::max(height / 2, 0.02 * a.width);
  return overlap_of(a, b) >= 0.5 && std::abs(a.x - b.x) <= slack &&
         std::abs(a.right() - b.right()) <= slack &&
         std::abs((a.y + a.height / 2.0) - (b.y + b.height / 2.0)) <= 0.2 * height;
}

}  // namespace crnn::data
