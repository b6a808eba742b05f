#include "model/page/finder/wrapped_tables.h"

#include <algorithm>

// Such a table looks like columns of prose, except that a short cell waits for the longest one in
// its row, so that white space runs across the page between any two rows.

namespace crnn::model {
namespace {

/// The paragraphs between two strips of white space that cross the page, from left to right.
using Band = std::vector<Block>;

std::vector<double> pitches_of(const Block& block, std::span<const Strip> lines) {
  std::vector<double> pitches;
  for (std::size_t i = 1; i < block.strips.size(); ++i)
    pitches.push_back(lines[block.strips[i]].y() - lines[block.strips[i - 1]].y());
  return pitches;
}

double lower_quartile(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 4];
}

/// Splits the blocks wherever the lines are further apart than usual, as a cell's padding makes
/// them.
std::vector<Block> paragraphs_of(std::span<const Strip> lines) {
  constexpr double kLeastPadded = 1.15;
  const std::vector<Block> blocks = group_into_blocks(lines);
  std::vector<double> all;
  for (const Block& block : blocks)
    std::ranges::copy(pitches_of(block, lines), std::back_inserter(all));
  const double on_the_page = lower_quartile(all);
  std::vector<Block> paragraphs;
  for (const Block& block : blocks) {
    const std::vector<double> pitches = pitches_of(block, lines);
    const double usual = std::min(on_the_page, lower_quartile(pitches));
    for (std::size_t i = 0; i < block.strips.size(); ++i) {
      if (i == 0 || pitches[i - 1] > kLeastPadded * usual) paragraphs.emplace_back();
      paragraphs.back().add(block.strips[i], lines[block.strips[i]]);
    }
  }
  return paragraphs;
}

std::vector<Band> bands_of(std::vector<Block> paragraphs) {
  std::ranges::sort(paragraphs, {}, &Block::top);
  std::vector<Band> bands;
  double bottom = 0;
  for (const Block& paragraph : paragraphs) {
    if (bands.empty() || paragraph.top > bottom) bands.emplace_back();
    bottom = bands.back().empty() ? paragraph.bottom : std::max(bottom, paragraph.bottom);
    bands.back().push_back(paragraph);
  }
  for (Band& band : bands) std::ranges::sort(band, {}, &Block::left);
  return bands;
}

bool is_row(const Band& band) {
  return band.size() >= 2 && std::ranges::adjacent_find(band, overlap) == band.end();
}

/// Unlike a column of a receipt, wrapped text fills each line but its last.
bool is_wrapped(const Block& cell, std::span<const Strip> lines) {
  const double width = cell.right - cell.left;
  return cell.strips.size() >= 2 && width > kNarrowWidth * cell.height &&
         std::all_of(cell.strips.begin(), cell.strips.end() - 1,
                     [&](std::size_t i) { return lines[i].width() > 0.6 * width; });
}

bool has_waiting_cell(const Band& row, std::span<const Strip> lines) {
  Indexes lengths;
  for (const Block& cell : row) {
    if (is_wrapped(cell, lines)) lengths.push_back(cell.strips.size());
  }
  return std::ranges::adjacent_find(lengths, std::not_equal_to()) != lengths.end();
}

Strip joined(const Band& row, std::span<const Strip> lines) {
  const Block& first = *std::ranges::min_element(row, {}, &Block::top);
  const double y = lines[first.strips.front()].y();
  Strip strip{{{row.front().left, y}, {row.back().right, y}}, first.height, {}};
  for (const Block& cell : row) {
    for (const std::size_t i : cell.strips)
      std::ranges::copy(lines[i].lines, std::back_inserter(strip.lines));
  }
  return strip;
}

}  // namespace

std::vector<Strip> join_wrapped_cells(std::span<const Strip> lines) {
  const std::vector<Band> bands = bands_of(paragraphs_of(lines));
  const auto waits = [&](const Band& row) { return has_waiting_cell(row, lines); };
  std::vector<Strip> strips;
  for (auto band = bands.begin(); band != bands.end();) {
    const auto end = std::max(band + 1, std::find_if_not(band, bands.end(), is_row));
    // One such row may be chance, or the last lines of two columns.
    const bool is_table = std::count_if(band, end, waits) >= 2;
    for (; band != end; ++band) {
      if (is_table) {
        strips.push_back(joined(*band, lines));
        continue;
      }
      for (const Block& paragraph : *band) {
        for (const std::size_t i : paragraph.strips) strips.push_back(lines[i]);
      }
    }
  }
  return strips;
}

}  // namespace crnn::model
