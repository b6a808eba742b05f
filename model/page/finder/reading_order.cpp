#include "model/page/finder/reading_order.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numbers>

#include "model/page/finder/drop_capitals.h"
#include "model/page/finder/margins.h"
#include "model/page/finder/rows.h"
#include "model/page/finder/wrapped_tables.h"

namespace crnn::model {
namespace {

using data::Point;

/// The lines that are turned by `turns` quarters, with the page's skew taken out.
std::vector<Strip> level_lines(std::span<const data::LineBand> bands, int turns, bool mirrored) {
  Indexes own;
  std::vector<data::LineBand> turned;
  for (std::size_t i = 0; i < bands.size(); ++i) {
    if (data::shape_of(bands[i]).rotation != 90 * turns) continue;
    own.push_back(i);
    turned.push_back(bands[i]);
  }
  if (own.empty()) return {};
  const Point along = data::mean_direction(turned);
  std::vector<Strip> strips;
  for (const std::size_t i : own) {
    Strip& strip = strips.emplace_back(Strip{bands[i].baseline, bands[i].height(), {i}});
    for (Point& point : strip.baseline)
      point = {(mirrored ? -1 : 1) * point.dot(along), point.dot(along.downwards())};
    std::ranges::sort(strip.baseline, {}, &Point::x);
  }
  return strips;
}

/// Whether the line runs into the image's edge, at either end.
bool touches_edge(const data::LineBand& band, data::Size page) {
  const Point reach = band.direction() * (band.height() / 2);
  return std::ranges::any_of(
      std::array{band.baseline.front() - reach, band.baseline.back() + reach}, [&](Point end) {
        return end.x < 0 || end.y < 0 || end.x > page.width || end.y > page.height;
      });
}

/// A headline may be shorter than its article is wide. This widens it over the columns that start
/// level under it, so that it parts all of them from the article above.
void widen_headlines(std::span<Block> blocks) {
  for (Block& headline : blocks) {
    const auto under = std::ranges::find_if(blocks, [&](const Block& other) {
      return other.top > headline.bottom && overlap(other, headline);
    });
    if (under == blocks.end() || headline.height < 1.3 * under->height ||
        under->top - headline.bottom > 2 * headline.height) {
      continue;
    }
    for (const Block& column : blocks) {
      if (std::abs(column.top - under->top) > under->height || column.strips.size() < 2) continue;
      Block wider = headline;
      wider.left = std::min(headline.left, column.left);
      wider.right = std::max(headline.right, column.right);
      const auto is_in_the_way = [&](const Block& other) {
        return &other != &headline && are_beside(other, wider) && overlap(other, wider);
      };
      if (std::ranges::none_of(blocks, is_in_the_way)) headline = wider;
    }
  }
}

/// Whether `a` is read before `b`, by Breuel's two rules (High Performance Document Layout
/// Analysis, 2003). If the blocks overlap horizontally, the upper one comes first. Otherwise the
/// left one does, unless a block at a height between them overlaps both.
bool precedes(const Block& a, const Block& b, std::span<const Block* const> overlapping_b,
              bool are_alone) {
  if (overlap(a, b)) {
    if (!are_beside(a, b)) return a.y() < b.y();
    // One lies within the other, or a long line of one column reaches under the next.
    const double shared = std::min(a.right, b.right) - std::max(a.left, b.left);
    const bool is_within = 2 * shared > std::min(a.right - a.left, b.right - b.left);
    return is_within ? a.top < b.top : a.left < b.left;
  }
  // A single line above or below the other block, such as a page number or a catchword, is not a
  // column. Nor are blocks with nothing beside them, such as a letter's two addresses.
  const bool are_columns =
      are_beside(a, b) || (a.strips.size() > 1 && b.strips.size() > 1 && !are_alone);
  if (a.left >= b.left || !are_columns) return false;
  return std::ranges::none_of(overlapping_b, [&](const Block* other) {
    return std::min(a.y(), b.y()) < other->y() && other->y() < std::max(a.y(), b.y()) &&
           overlap(*other, a);
  });
}

Indexes order_of(std::span<const Block> blocks) {
  Indexes ordered;
  std::vector<bool> visited(blocks.size());
  std::vector<bool> is_alone;
  for (const Block& block : blocks) {
    is_alone.push_back(std::ranges::none_of(
        blocks, [&](const Block& other) { return &other != &block && are_beside(other, block); }));
  }
  const std::function<void(std::size_t)> visit = [&](std::size_t i) {
    visited[i] = true;
    std::vector<const Block*> overlapping;
    for (const Block& other : blocks) {
      if (overlap(other, blocks[i])) overlapping.push_back(&other);
    }
    for (std::size_t other = 0; other < blocks.size(); ++other) {
      const bool are_alone = is_alone[other] && is_alone[i];
      if (!visited[other] && precedes(blocks[other], blocks[i], overlapping, are_alone))
        visit(other);
    }
    ordered.push_back(i);
  };
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (!visited[i]) visit(i);
  }
  return ordered;
}

void append_blocks(std::span<const Strip> strips, std::vector<Indexes>& ordered) {
  std::vector<Block> blocks = split_overhangs(group_into_blocks(strips), strips);
  widen_headlines(blocks);
  for (const std::size_t i : order_of(blocks)) {
    Indexes& lines = ordered.emplace_back();
    for (const std::size_t strip : blocks[i].strips)
      std::ranges::copy(strips[strip].lines, std::back_inserter(lines));
  }
}

}  // namespace

std::vector<Indexes> blocks_in_reading_order(std::span<const data::LineBand> bands, data::Size page,
                                             int turns, data::Direction direction,
                                             ReadingOrder order) {
  std::vector<bool> at_edge;
  for (const data::LineBand& band : bands) at_edge.push_back(touches_edge(band, page));
  std::vector<Indexes> ordered;
  Indexes facing_page;
  for (int more = 0; more < 4; ++more) {
    std::vector<Strip> strips =
        level_lines(bands, (turns + more) % 4, direction == data::Direction::rtl);
    if (more == 0) facing_page = take_facing_page(strips, at_edge);
    strips = join_drop_capitals(std::move(strips));
    if (order == ReadingOrder::automatic)
      strips = join_wrapped_cells(join_running_head(std::move(strips)));
    if (order != ReadingOrder::columns)
      strips = join_rows(strips, /*all=*/order == ReadingOrder::rows);
    if (order == ReadingOrder::rows) {
      std::ranges::stable_sort(strips, {}, &Strip::y);
      if (!strips.empty()) ordered.emplace_back();
      for (const Strip& strip : strips)
        std::ranges::copy(strip.lines, std::back_inserter(ordered.back()));
      continue;
    }
    const bool is_wide = (page.width > page.height) == ((turns + more) % 2 == 0);
    for (const std::vector<Strip>& part :
         is_wide ? pages_of_spread(strips) : std::vector(1, strips))
      append_blocks(part, ordered);
  }
  if (!facing_page.empty()) ordered.push_back(std::move(facing_page));
  return ordered;
}

}  // namespace crnn::model
