#include "model/page/finder/reading_order.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "model/page/finder/level_page.h"
#include "model/page/finder/row.h"

namespace crnn::model {
namespace {

using Indexes = std::vector<std::size_t>;

struct Block {
  cv::Rect box;
  Indexes lines;
};

bool overlap_horizontally(const cv::Rect& a, const cv::Rect& b) {
  return std::min(a.br().x, b.br().x) - std::max(a.x, b.x) >
         std::min({a.width / 2, b.width / 2, kLetterSize});
}

/// The lines that lie directly under `line`, or with a `direction` of -1 directly over it.
Indexes neighbours(std::span<const cv::Rect> lines, const cv::Rect& line, int direction) {
  const auto distance = [&](std::size_t i) {
    return direction * (centre_of(lines[i]).y - centre_of(line).y);
  };
  Indexes near;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const bool is_close = distance(i) - (line.height + lines[i].height) / 2.0 < 2 * kLetterSize;
    if (distance(i) > 0 && is_close && overlap_horizontally(line, lines[i])) near.push_back(i);
  }
  if (near.empty()) return near;
  const double least = distance(std::ranges::min(near, {}, distance));
  std::erase_if(near, [&](std::size_t i) { return distance(i) > least + kLetterSize; });
  return near;
}

/// Groups vertically adjacent lines into blocks. A block ends where columns split or merge.
std::vector<Block> blocks_of(std::span<const cv::Rect> lines) {
  Indexes from_top(lines.size());
  std::iota(from_top.begin(), from_top.end(), 0);
  std::ranges::stable_sort(from_top, {}, [&](std::size_t i) { return centre_of(lines[i]).y; });
  std::vector<Block> blocks;
  Indexes block_of(lines.size());
  for (const std::size_t i : from_top) {
    const Indexes over = neighbours(lines, lines[i], -1);
    const bool goes_on = over.size() == 1 && neighbours(lines, lines[over[0]], 1) == Indexes{i};
    block_of[i] = goes_on ? block_of[over[0]] : blocks.size();
    if (!goes_on) blocks.emplace_back();
    blocks[block_of[i]].box |= lines[i];
    blocks[block_of[i]].lines.push_back(i);
  }
  return blocks;
}

/// Whether `a` is read before `b`, by Breuel's two rules (High Performance Document Layout
/// Analysis, 2003). If the blocks overlap horizontally, the upper one comes first. Otherwise the
/// left one does, unless a block at a height between them overlaps both.
bool precedes(const Block& a, const Block& b, std::span<const Block> all) {
  const double a_y = centre_of(a.box).y;
  const double b_y = centre_of(b.box).y;
  if (overlap_horizontally(a.box, b.box)) return a_y < b_y;
  // A single line above or below the other block, such as a page number or a catchword, is not a
  // column.
  const bool apart = a.box.y >= b.box.br().y || b.box.y >= a.box.br().y;
  if (apart && (a.lines.size() == 1 || b.lines.size() == 1)) return false;
  return a.box.x < b.box.x && std::ranges::none_of(
                                  all,
                                  [&](const Block& other) {
                                    const double y = centre_of(other.box).y;
                                    return std::min(a_y, b_y) < y && y < std::max(a_y, b_y) &&
                                           overlap_horizontally(other.box, a.box) &&
                                           overlap_horizontally(other.box, b.box);
                                  });
}

}  // namespace

std::vector<Indexes> blocks_in_reading_order(std::span<const cv::Rect> lines) {
  const std::vector<Block> blocks = blocks_of(lines);
  std::vector<Indexes> ordered;
  std::vector<bool> visited(blocks.size());
  const std::function<void(std::size_t)> visit = [&](std::size_t i) {
    visited[i] = true;
    for (std::size_t other = 0; other < blocks.size(); ++other) {
      if (!visited[other] && precedes(blocks[other], blocks[i], blocks)) visit(other);
    }
    ordered.push_back(blocks[i].lines);
  };
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (!visited[i]) visit(i);
  }
  return ordered;
}

}  // namespace crnn::model
