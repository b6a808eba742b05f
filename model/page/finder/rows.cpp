#include "model/page/finder/rows.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>

namespace crnn::model {
namespace {

constexpr double kWidestLabel = 8;  // In heights.

using Next = std::vector<std::optional<std::size_t>>;

/// How far the start of `right` is above or below the end of `left`.
double step_between(const Strip& left, const Strip& right) {
  return std::abs(left.baseline.back().y - right.baseline.front().y);
}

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
      const double step = step_between(a, b);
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
  double width = 0;        ///< Of its median line, in heights.
  double upper_width = 0;  ///< Three quarters of its lines are no wider.
  bool is_column = false;  ///< Prose, verse or a list.
  bool is_prose = false;
  bool is_filled = false;  ///< Most of its lines reach across it.
};

Kind kind_of(const Block& block, std::span<const Strip> lines) {
  std::vector<double> widths;
  std::size_t full = 0;
  for (const std::size_t i : block.strips) {
    widths.push_back(lines[i].width() / lines[i].height);
    full += lines[i].width() > 0.9 * (block.right - block.left) ? 1 : 0;
  }
  std::ranges::sort(widths);
  const std::size_t count = widths.size();
  const double width = widths[count / 2];
  const bool is_filled = count >= 4 && 10 * full >= 7 * count;
  const bool is_prose = (count >= 3 && width >= 14) || (is_filled && width >= 8);
  return {width, widths[count * 3 / 4], is_prose || (count >= 4 && width >= 7), is_prose,
          is_filled};
}

/// Tells the neighbours in a row of a table from those that only happen to be level, as in two
/// columns of prose.
class RowJudge {
 public:
  RowJudge(std::span<const Strip> lines, const Next& next)
      : lines_(lines), blocks_(group_into_blocks(lines)), block_of_(lines.size()) {
    for (const Block& block : blocks_) {
      for (const std::size_t i : block.strips) block_of_[i] = kinds_.size();
      kinds_.push_back(kind_of(block, lines));
    }
    for (std::size_t i = 0; i < next.size(); ++i) {
      if (const auto right = next[i]) ++links_[{block_of_[i], block_of_[*right]}];
    }
    find_gutters();
    find_sidebars(next);
    find_labels(next);
  }

  bool are_in_one_row(std::size_t left, std::size_t right) const {
    const std::size_t a = block_of_[left];
    const std::size_t b = block_of_[right];
    if (labels_.contains(b) || sidebars_.contains(a)) return false;
    if (labels_.contains(a) || are_companions(a, b) || is_tag_of(left, right)) return true;
    const auto is_crossed = [&](double x) {
      const double height = lines_[left].height;
      return lines_[left].right() < x + height && lines_[right].left() > x - height;
    };
    return !kinds_[a].is_prose && !kinds_[b].is_prose &&
           !(kinds_[a].is_column && kinds_[b].is_column) &&
           std::ranges::none_of(gutters_, is_crossed);
  }

 private:
  std::size_t rows_between(std::size_t left, std::size_t right) const {
    const auto found = links_.find({left, right});
    return found == links_.end() ? 0 : found->second;
  }

  /// A narrow column that has an entry for most lines of its neighbour is part of them. Before
  /// wrapped prose, only line numbers are.
  bool are_companions(std::size_t left, std::size_t right) const {
    const std::size_t rows = rows_between(left, right);
    const auto accompanies = [&](std::size_t narrow, std::size_t other, double widest) {
      return kinds_[narrow].width <= widest && kinds_[narrow].upper_width <= 2 * kNarrowWidth &&
             rows >= 2 && 10 * rows >= 7 * blocks_[narrow].strips.size() &&
             2 * rows >= blocks_[other].strips.size();
    };
    const bool is_before_prose = kinds_[right].is_prose && kinds_[right].is_filled;
    return accompanies(left, right, is_before_prose ? kNarrowWidth / 2 : kNarrowWidth) ||
           accompanies(right, left, kNarrowWidth);
  }

  /// Whether `right` is a verse's number, a date or the like: short, alone, on the very baseline of
  /// `left`, and in no other column.
  bool is_tag_of(std::size_t left, std::size_t right) const {
    const Block& own = blocks_[block_of_[right]];
    if (own.strips.size() > 1 || kinds_[block_of_[right]].width > kWidestLabel ||
        step_between(lines_[left], lines_[right]) > 0.15 * own.height) {
      return false;
    }
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      const bool is_own_column = blocks_[i].left < lines_[left].right();
      if (kinds_[i].is_column && overlap(blocks_[i], own) && !is_own_column) return false;
    }
    return true;
  }

  void find_gutters() {
    for (std::size_t a = 0; a < blocks_.size(); ++a) {
      for (std::size_t b = 0; b < blocks_.size() && kinds_[a].is_column; ++b) {
        const bool is_next = blocks_[a].right < blocks_[b].left + blocks_[b].height &&
                             are_beside(blocks_[a], blocks_[b]);
        if (is_next && kinds_[b].is_column &&
            (kinds_[a].is_prose || kinds_[b].is_prose || rows_between(a, b) == 0))
          gutters_.push_back((blocks_[a].right + blocks_[b].left) / 2);
      }
    }
  }

  /// Whether `label` hangs in the margin of the prose `text`. A heading in the column before has
  /// that column's text above or below it.
  bool hangs_before(std::size_t label, std::size_t text) const {
    if (!kinds_[text].is_prose || kinds_[label].width > kWidestLabel) return false;
    const auto covers_it = [&](std::size_t i) {
      return overlap_across(lines_[i].left(), lines_[i].right(), blocks_[label].left,
                            blocks_[label].right, blocks_[label].height);
    };
    for (std::size_t other = 0; other < blocks_.size(); ++other) {
      const Indexes& own = blocks_[other].strips;
      // A few lines of a column may have been found together with a label.
      if (other != text && kinds_[other].is_column && are_beside(blocks_[other], blocks_[text]) &&
          3 * std::ranges::count_if(own, covers_it) > std::ssize(own))
        return false;
    }
    return true;
  }

  double pitch_of(const Block& block) const {
    return (block.bottom - lines_[block.strips.front()].y()) /
           static_cast<double>(block.strips.size() - 1);
  }

  /// Whether a short line or extra space comes before it in its block, or nothing.
  bool opens_paragraph(std::size_t line) const {
    const Block& block = blocks_[block_of_[line]];
    const auto own = std::ranges::find(block.strips, line);
    if (own == block.strips.begin()) return true;
    const Strip& before = lines_[own[-1]];
    return before.width() < 0.7 * (block.right - block.left) ||
           lines_[line].y() - before.y() > 1.1 * pitch_of(block);
  }

  /// A sidebar stands before prose, and has a line spacing of its own. So many of its lines are off
  /// the prose's baselines, as labels and line numbers are not.
  void find_sidebars(const Next& next) {
    const auto is_off_prose = [&](std::size_t i) {
      const auto right = next[i];
      return right && kinds_[block_of_[*right]].is_prose &&
             step_between(lines_[i], lines_[*right]) > 0.15 * lines_[i].height;
    };
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      const auto off = std::ranges::count_if(blocks_[i].strips, is_off_prose);
      if (off >= 3 && 3 * off >= std::ssize(blocks_[i].strips)) sidebars_.insert(i);
    }
  }

  /// The numbers of clauses, the speakers of a play and the like. Unlike notes in the margin, there
  /// are several in line, and most stand apart from each other or open a paragraph each.
  void find_labels(const Next& next) {
    const auto is_at_paragraph = [&](std::size_t i) {
      return next[i] && opens_paragraph(*next[i]);
    };
    std::map<std::size_t, bool> stand_apart;
    for (const auto& [pair, rows] : links_) {
      const auto [label, text] = pair;
      if (!hangs_before(label, text) || sidebars_.contains(label)) continue;
      stand_apart[label] = blocks_[label].strips.size() == 1 ||
                           pitch_of(blocks_[label]) > 1.5 * pitch_of(blocks_[text]) ||
                           std::ranges::all_of(blocks_[label].strips, is_at_paragraph);
    }
    for (const std::size_t label : std::views::keys(stand_apart)) {
      std::size_t lines = 0;
      std::size_t apart = 0;
      for (const auto& [other, is_apart] : stand_apart) {
        if (!overlap(blocks_[other], blocks_[label])) continue;
        lines += blocks_[other].strips.size();
        if (is_apart) apart += blocks_[other].strips.size();
      }
      if (apart >= 2 && 2 * apart >= lines) labels_.insert(label);
    }
  }

  std::span<const Strip> lines_;
  std::vector<Block> blocks_;
  std::vector<Kind> kinds_;
  Indexes block_of_;
  /// How many lines of a block have their right neighbour in another.
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> links_;
  std::vector<double> gutters_;
  std::set<std::size_t> sidebars_;
  std::set<std::size_t> labels_;
};

}  // namespace

std::vector<Strip> join_rows(std::span<const Strip> lines, bool all) {
  Next next = right_neighbours(lines);
  if (!all) {
    const RowJudge judge(lines, next);
    for (std::size_t i = 0; i < next.size(); ++i) {
      if (const auto right = next[i]; right && !judge.are_in_one_row(i, *right)) next[i].reset();
    }
  }
  std::vector<bool> follows(lines.size());
  for (const std::optional<std::size_t>& right : next) {
    if (right) follows[*right] = true;
  }
  std::vector<Strip> rows;
  for (std::size_t first = 0; first < lines.size(); ++first) {
    if (follows[first]) continue;
    Strip& row = rows.emplace_back(lines[first]);
    for (std::optional i = next[first]; i; i = next[*i]) append_to_row(row, lines[*i]);
  }
  return rows;
}

}  // namespace crnn::model
