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
  for (std::size_t i = 0; i < strips.size(); ++i) {
    const Strip& other = strips[i];
    const double height = std::min(own.height, other.height);
    if (!overlap_across(own.left(), own.right(), other.left(), other.right(), height)) continue;
    const double x =
        (std::max(own.left(), other.left()) + std::min(own.right(), other.right())) / 2;
    const double distance = direction * (other.y_at(x) - own.y_at(x));
    if (distance > 0 && distance < kWidestPitch * height) near.emplace_back(distance, i);
  }
  std::ranges::sort(near);
  Indexes nearest;
  for (const auto& [distance, i] : near) {
    if (distance < near.front().first + own.height / 2) nearest.push_back(i);
  }
  return nearest;
}

}  // namespace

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

}  // namespace crnn::model
