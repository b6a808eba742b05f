#include "model/page/finder/margins.h"

#include <algorithm>
#include <ranges>

namespace crnn::model {
namespace {

/// The width of the lines if they are wrapped prose, and otherwise 0. The entries of a receipt or
/// of a table of contents are shorter, or ragged.
double width_of_prose(std::span<const Strip> lines) {
  if (lines.size() < 5) return 0;
  std::vector<Strip> sorted(lines.begin(), lines.end());
  std::ranges::sort(sorted, {}, &Strip::width);
  const Strip& median = sorted[sorted.size() / 2];
  const bool is_filled = median.width() > 0.85 * sorted[sorted.size() * 9 / 10].width();
  return is_filled && median.width() > 10 * median.height ? median.width() : 0;
}

}  // namespace

std::vector<Strip> join_running_head(std::vector<Strip> lines) {
  if (lines.size() < 4) return lines;
  std::vector<Strip> sorted = lines;
  std::ranges::stable_sort(sorted, {}, &Strip::y);
  const std::span head = std::span(sorted).first(3);
  const std::span body = std::span(sorted).subspan(3);
  const double height = body.front().height;
  if (head[2].y() - head[0].y() > height / 2 || body.front().y() - head[2].y() < 1.4 * height)
    return lines;
  std::ranges::sort(head, {}, &Strip::left);
  const double left = std::ranges::min(body | std::views::transform(&Strip::left));
  const double right = std::ranges::max(body | std::views::transform(&Strip::right));
  // The headings of three columns would all be flush left, or all be centred.
  const bool is_spread_out =
      std::abs(head[0].left() - left) < height && std::abs(head[2].right() - right) < height &&
      head[0].width() + head[1].width() + head[2].width() < 0.7 * (right - left);
  if (!is_spread_out) return lines;
  append_to_row(head[0], head[1]);
  append_to_row(head[0], head[2]);
  sorted.erase(sorted.begin() + 1, sorted.begin() + 3);
  return sorted;
}

std::vector<std::vector<Strip>> pages_of_spread(std::vector<Strip> lines) {
  constexpr double kNarrowestMargins = 2.5;  // In heights. Columns are closer.
  const auto has_prose = [](const std::vector<Strip>& page) {
    const auto is_long = [](const Strip& line) { return line.width() > 10 * line.height; };
    return std::ranges::count_if(page, is_long) >= 5;
  };
  if (lines.empty()) return {};
  std::vector<Strip> sorted = lines;
  std::ranges::sort(sorted, {}, &Strip::left);
  const double left = sorted.front().left();
  const double width = std::ranges::max(lines | std::views::transform(&Strip::right)) - left;
  double reach = left;
  for (auto line = sorted.begin(); line != sorted.end(); ++line) {
    const bool is_at_middle = std::abs((reach + line->left()) / 2 - left - width / 2) < width / 10;
    if (is_at_middle && line->left() - reach > kNarrowestMargins * line->height) {
      std::vector<std::vector<Strip>> pages = {{sorted.begin(), line}, {line, sorted.end()}};
      if (std::ranges::all_of(pages, has_prose)) return pages;
    }
    reach = std::max(reach, line->right());
  }
  return {std::move(lines)};
}

Indexes take_facing_page(std::vector<Strip>& lines, const std::vector<bool>& touches_edge) {
  constexpr std::size_t kFewestCutOff = 5;
  Block cut_off;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (touches_edge[lines[i].lines.front()]) cut_off.add(i, lines[i]);
  }
  if (cut_off.strips.size() < kFewestCutOff) return {};
  std::vector<Strip> facing;
  std::vector<Strip> own;
  for (const Strip& line : lines) {
    const bool is_beyond =
        line.left() > cut_off.left - line.height && line.right() < cut_off.right + line.height;
    (is_beyond ? facing : own).push_back(line);
  }
  // The numbers of clauses touch the edge of a tight crop too, but they are fewer.
  if (2 * facing.size() < own.size()) return {};
  if (2 * (cut_off.right - cut_off.left) > width_of_prose(own)) return {};
  lines = std::move(own);
  std::ranges::stable_sort(facing, {}, &Strip::y);
  Indexes taken;
  for (const Strip& line : facing) taken.push_back(line.lines.front());
  return taken;
}

}  // namespace crnn::model
