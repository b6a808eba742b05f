#include "model/page/finder/rows.h"

#include <algorithm>
#include <map>
#include <optional>

namespace crnn::model {
namespace {

using Next = std::vector<std::optional<std::size_t>>;

/// For each line, the one that stands next to it on its right, if both agree on that.
Next right_neighbours(std::span<const Strip> lines) {
  const auto nearest = [&](const Strip& own, bool to_the_right) {
    std::optional<std::size_t> best;
    double least = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const Strip& a = to_the_right ? own : lines[i];
      const Strip& b = to_the_right ? lines[i] : own;
      const double height = std::min(a.height, b.height);
      const double gap = b.left() - a.right();
      if (b.left() <= a.left() || gap < -height / 2) continue;
      const double step = std::abs(a.baseline.back().y - b.baseline.front().y);
      if (step > 0.5 * height || (best && gap + 4 * step >= least)) continue;
      least = gap + 4 * step;
      best = i;
    }
    return best;
  };
  Next next(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::optional<std::size_t> right = nearest(lines[i], true);
    if (right && nearest(lines[*right], false) == i) next[i] = right;
  }
  return next;
}

/// What a block of lines looks like.
struct Kind {
  bool is_narrow = false;  ///< Such as prices or page numbers.
  bool is_column = false;  ///< Prose, verse or a list.
  bool is_prose = false;
};

Kind kind_of(const Block& block, std::span<const Strip> lines) {
  std::vector<double> widths;  // In heights, of which one holds about two letters.
  std::size_t full = 0;
  for (const std::size_t i : block.strips) {
    widths.push_back(lines[i].width() / lines[i].height);
    full += lines[i].width() > 0.9 * (block.right - block.left) ? 1 : 0;
  }
  std::ranges::sort(widths);
  const std::size_t count = widths.size();
  const double width = widths[count / 2];
  const bool is_prose =
      (count >= 3 && width >= 14) || (count >= 4 && width >= 8 && 10 * full >= 7 * count);
  return {width <= 5, is_prose || (count >= 4 && width >= 7), is_prose};
}

/// Unlinks the neighbours that only happen to be level, as in two columns of prose.
void keep_rows_of_tables(std::span<const Strip> lines, Next& next) {
  const std::vector<Block> blocks = group_into_blocks(lines);
  std::vector<Kind> kinds;
  Indexes block_of(lines.size());
  for (const Block& block : blocks) {
    for (const std::size_t i : block.strips) block_of[i] = kinds.size();
    kinds.push_back(kind_of(block, lines));
  }
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> links;
  for (std::size_t i = 0; i < next.size(); ++i) {
    if (const auto right = next[i]) ++links[{block_of[i], block_of[*right]}];
  }
  std::vector<std::pair<const Block*, const Block*>> gutters;
  for (std::size_t a = 0; a < blocks.size(); ++a) {
    for (std::size_t b = 0; b < blocks.size() && kinds[a].is_column; ++b) {
      const bool is_beside = blocks[a].right < blocks[b].left + blocks[b].height &&
                             blocks[a].top < blocks[b].bottom && blocks[b].top < blocks[a].bottom;
      if (is_beside && kinds[b].is_column &&
          (kinds[a].is_prose || kinds[b].is_prose || links[{a, b}] == 0))
        gutters.emplace_back(&blocks[a], &blocks[b]);
    }
  }

  for (std::size_t i = 0; i < next.size(); ++i) {
    const std::optional<std::size_t> right = next[i];
    if (!right) continue;
    const std::size_t a = block_of[i];
    const std::size_t b = block_of[*right];
    const std::size_t rows = links[{a, b}];
    // A narrow column that has an entry for most lines of its neighbour is part of them.
    const auto accompanies = [&](std::size_t narrow, std::size_t other) {
      return kinds[narrow].is_narrow && rows >= 2 &&
             10 * rows >= 7 * blocks[narrow].strips.size() &&
             2 * rows >= blocks[other].strips.size();
    };
    if (accompanies(a, b) || accompanies(b, a)) continue;
    const auto is_crossed = [&](const std::pair<const Block*, const Block*>& gutter) {
      const double x = (gutter.first->right + gutter.second->left) / 2;
      return lines[i].right() < x + lines[i].height && lines[*right].left() > x - lines[i].height;
    };
    if (kinds[a].is_prose || kinds[b].is_prose || (kinds[a].is_column && kinds[b].is_column) ||
        std::ranges::any_of(gutters, is_crossed))
      next[i].reset();
  }
}

}  // namespace

std::vector<Strip> join_rows(std::span<const Strip> lines, bool all) {
  Next next = right_neighbours(lines);
  if (!all) keep_rows_of_tables(lines, next);
  std::vector<bool> follows(lines.size());
  for (const std::optional<std::size_t>& right : next) {
    if (right) follows[*right] = true;
  }
  std::vector<Strip> rows;
  for (std::size_t first = 0; first < lines.size(); ++first) {
    if (follows[first]) continue;
    Strip& row = rows.emplace_back(lines[first]);
    for (std::optional i = next[first]; i; i = next[*i]) {
      const Strip& line = lines[*i];
      std::ranges::copy_if(line.baseline, std::back_inserter(row.baseline),
                           [&](data::Point point) { return point.x > row.right(); });
      row.lines.push_back(line.lines.front());
    }
  }
  return rows;
}

}  // namespace crnn::model
