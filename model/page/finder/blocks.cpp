#include "model/page/finder/blocks.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace crnn::model {
namespace {

/// The strips that lie directly under `own`, or with a `direction` of -1 directly over it.
Indexes neighbours(std::span<const Strip> strips, const Strip& own, int direction) {
  constexpr double kWidestPitch = 2.4;  // In heights. Typescripts are double-spaced.
  std::vector<std::pair<double, std::size_t>> near;
  std::optional<double> least;
  for (std::size_t i = 0; i < strips.size(); ++i) {
    const Strip& other = strips[i];
    const double height = std::min(own.height, other.height);
    if (!overlap_across(own.left(), own.right(), other.left(), other.right(), height)) continue;
    const double x =
        (std::max(own.left(), other.left()) + std::min(own.right(), other.right())) / 2;
    const double distance = direction * (other.y_at(x) - own.y_at(x));
    if (distance <= 0 || distance > (kWidestPitch + 0.5) * own.height) continue;
    near.emplace_back(distance, i);
    if (distance < kWidestPitch * height) least = std::min(least.value_or(distance), distance);
  }
  // All the cells of a row count, even if only the tallest is within reach.
  Indexes nearest;
  for (const auto& [distance, i] : near) {
    if (least && std::abs(distance - *least) < own.height / 2) nearest.push_back(i);
  }
  return nearest;
}

Block block_of(std::span<const std::size_t> indexes, std::span<const Strip> strips) {
  Block block;
  for (const std::size_t i : indexes) block.add(i, strips[i]);
  return block;
}

/// How many of the block's strips come before a cut that parts an overhang from the strips beside
/// `other`. It is 0 if there is no such cut.
std::size_t find_overhang(const Block& block, const Block& other, std::span<const Strip> strips) {
  const bool are_apart = block.right <= other.left || other.right <= block.left;
  if (block.strips.size() < 2 || !are_beside(block, other) || are_apart) return 0;
  const auto line = [&](std::size_t i) { return block_of({&block.strips[i], 1}, strips); };
  if (other.strips.size() < 3) {
    // A running head, with the page's number beside it.
    const Block head = line(0);
    const bool is_short = head.right - head.left < 0.7 * (block.right - block.left);
    const bool heads_it = is_short && overlap(block, other) && !overlap(head, other);
    return heads_it && are_beside(head, other) ? 1 : 0;
  }
  Block beside;
  std::size_t end_above = 0;
  std::size_t first_below = 0;
  for (std::size_t i = 0; i < block.strips.size(); ++i) {
    const Block own = line(i);
    // The column may start or end with a short line, such as a page number, that is level with it.
    const bool is_above = own.bottom < strips[other.strips[1]].y() - own.height / 2;
    const bool is_below = own.top > strips[other.strips.end()[-2]].y();
    const double reach = std::min(own.right, other.right) - std::max(own.left, other.left);
    const bool overhangs = reach > (own.height > 1.25 * other.height ? 0 : 1.5 * other.height);
    if (!is_above && !is_below) {
      beside.add(i, strips[block.strips[i]]);
    } else if (overhangs && is_above) {
      end_above = i + 1;
    } else if (overhangs && first_below == 0) {
      first_below = i;
    }
  }
  if (beside.strips.empty() || overlap(beside, other)) return 0;
  // Text that flows around a note or a caption is read without a break.
  const bool is_narrow = 2 * (other.right - other.left) < beside.right - beside.left;
  if (is_narrow) return 0;
  return end_above > 0 ? end_above : first_below;
}

/// Whether its first strip is in larger type than the rest, and too wide to head that column alone.
bool starts_with_headline(const Block& block, std::span<const Strip> strips) {
  if (block.strips.size() < 4) return false;
  const Block rest = block_of(std::span(block.strips).subspan(1), strips);
  const Strip& first = strips[block.strips.front()];
  return first.height > 1.3 * rest.height && first.width() > rest.right - rest.left + rest.height;
}

}  // namespace

void append_to_row(Strip& row, const Strip& line) {
  std::ranges::copy_if(line.baseline, std::back_inserter(row.baseline),
                       [&](data::Point point) { return point.x > row.right(); });
  std::ranges::copy(line.lines, std::back_inserter(row.lines));
}

bool overlap_across(double left, double right, double other_left, double other_right,
                    double height) {
  return std::min(right, other_right) - std::max(left, other_left) >
         std::min({(right - left) / 2, (other_right - other_left) / 2, height});
}

bool overlap(const Block& a, const Block& b) {
  return overlap_across(a.left, a.right, b.left, b.right, std::min(a.height, b.height));
}

bool are_beside(const Block& a, const Block& b) {
  return a.top < b.bottom && b.top < a.bottom;
}

void Block::add(std::size_t index, const Strip& strip) {
  if (strips.empty()) {
    *this = {{},        strip.left(), strip.right(), strip.y() - 0.7 * strip.height,
             strip.y(), strip.height};
  }
  strips.push_back(index);
  left = std::min(left, strip.left());
  right = std::max(right, strip.right());
  bottom = std::max(bottom, strip.y());
}

std::vector<Block> group_into_blocks(std::span<const Strip> strips) {
  Indexes from_top(strips.size());
  std::iota(from_top.begin(), from_top.end(), 0);
  std::ranges::stable_sort(from_top, {}, [&](std::size_t i) { return strips[i].y(); });
  std::vector<std::optional<std::size_t>> next(strips.size());
  std::vector<bool> follows(strips.size());
  for (const std::size_t i : from_top) {
    const Indexes under = neighbours(strips, strips[i], 1);
    if (under.size() != 1 || neighbours(strips, strips[under[0]], -1) != Indexes{i}) continue;
    const auto [low, high] = std::minmax(strips[i].height, strips[under[0]].height);
    if (high > 1.7 * low) continue;
    next[i] = under[0];
    follows[under[0]] = true;
  }
  std::vector<Block> blocks;
  std::vector<bool> placed(strips.size());
  // The second round takes any strips that follow each other in a circle, as crossing lines may.
  for (const bool takes_any : {false, true}) {
    for (const std::size_t first : from_top) {
      if (placed[first] || (follows[first] && !takes_any)) continue;
      Block& block = blocks.emplace_back();
      for (std::optional i = first; i && !placed[*i]; i = next[*i]) {
        placed[*i] = true;
        block.add(*i, strips[*i]);
      }
    }
  }
  return blocks;
}

std::vector<Block> split_overhangs(std::vector<Block> blocks, std::span<const Strip> strips) {
  const auto split = [&](std::size_t i, std::size_t count) {
    const Indexes own = blocks[i].strips;
    blocks[i] = block_of(std::span(own).first(count), strips);
    blocks.push_back(block_of(std::span(own).subspan(count), strips));
  };
  // The second round is for the blocks beside a running head that the first has split off.
  for (int round = 0; round < 2; ++round) {
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      if (starts_with_headline(blocks[i], strips)) split(i, 1);
      for (std::size_t other = 0; other < blocks.size(); ++other) {
        const std::size_t count = other == i ? 0 : find_overhang(blocks[i], blocks[other], strips);
        if (count > 0) split(i, count);
      }
    }
  }
  std::ranges::stable_sort(blocks, {}, &Block::top);
  return blocks;
}

}  // namespace crnn::model
