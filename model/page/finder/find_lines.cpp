#include "model/page/finder/find_lines.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "data/system/module.h"
#include "model/page/finder/gutters.h"
#include "model/page/finder/layout_analysis.h"
#include "model/page/finder/level_page.h"
#include "model/page/finder/reading_order.h"
#include "model/page/finder/row.h"

namespace crnn::model {
namespace {

using Boxes = std::vector<cv::Rect>;

constexpr double kSize = kLetterSize;
/// Letters further apart than this may belong to different lines.
constexpr double kWordGap = 0.6 * kSize;

bool is_letter_shaped(const cv::Rect& blob) {
  const bool is_rule =
      blob.width > 15 * blob.height || (blob.height > 2.5 * kSize && blob.height > 6 * blob.width);
  return blob.height >= 0.55 * kSize && blob.height <= 7 * kSize && !is_rule;
}

bool is_mark_shaped(const cv::Rect& blob) {
  return blob.height < 0.55 * kSize && blob.area() >= 9 && blob.width < 3 * kSize;
}

/// The index of the seed (a line from the layout analysis) that contains the letter and whose
/// centre line is nearest to it, or -1 if there is none.
int seed_of(const cv::Rect& letter, const std::vector<LayoutLine>& seeds) {
  const cv::Point2d centre = centre_of(letter);
  int best = -1;
  double nearest = std::max(kSize, 0.6 * letter.height);
  for (int i = 0; i < std::ssize(seeds); ++i) {
    const auto& [box, start, end] = seeds[i];
    if (!box.contains(centre)) continue;
    const double slope = static_cast<double>(end.y - start.y) / std::max(1, end.x - start.x);
    const double distance = std::abs(start.y + slope * (centre.x - start.x) - kSize / 2 - centre.y);
    if (distance >= nearest) continue;
    nearest = distance;
    best = i;
  }
  return best;
}

bool lies_along(const Row& row, const cv::Rect& blob, double beyond_ends) {
  const cv::Point2d centre = centre_of(blob);
  return centre.y > row.box().y - kSize && centre.y < row.box().br().y + kSize &&
         blob.br().x > row.left() - beyond_ends && blob.x < row.right() + beyond_ends &&
         std::abs(centre.y - row.middle_at(centre.x)) < row.size();
}

/// Splits the letters into pieces that are roughly words. Each seed is cut at every gap, and a
/// letter outside any seed is a piece by itself.
std::vector<Row> pieces_of(Boxes letters, const std::vector<LayoutLine>& seeds) {
  std::ranges::stable_sort(letters, {}, &cv::Rect::x);
  std::vector<Row> pieces;
  std::vector<int> last_piece(seeds.size(), -1);
  for (const cv::Rect& letter : letters) {
    const int seed = seed_of(letter, seeds);
    if (seed >= 0 && last_piece[seed] >= 0 &&
        letter.x - pieces[last_piece[seed]].right() < kWordGap) {
      pieces[last_piece[seed]].add(letter);
      continue;
    }
    if (seed >= 0) last_piece[seed] = static_cast<int>(pieces.size());
    pieces.emplace_back(letter, seed);
  }
  return pieces;
}

/// The cost of appending `piece` to the right end of `row`. Infinite if they cannot be joined.
double cost_of_joining(const Row& row, const Row& piece, const Gutters& gutters) {
  const int gap = piece.left() - row.right();
  if (gap > 12 * kSize || piece.box().y > row.box().br().y || piece.box().br().y < row.box().y) {
    return INFINITY;
  }
  const bool same_seed = row.seed() >= 0 && row.seed() == piece.seed();
  const double size = std::max({row.size(), piece.size(), 0.8 * kSize});
  const double middle = row.middle_at(piece.left());
  const double step = std::abs(middle - piece.middle_at(piece.left()));
  if (gap > (same_seed ? 6 : 3) * size) return INFINITY;
  if (!same_seed && step > 0.75 * std::min(size, 1.5 * kSize)) return INFINITY;
  // A list's numbers, and quotation marks down the side, stay with their lines.
  if (gap >= kWordGap && (row.box().width > 2.5 * kSize || gap > 2 * kSize)) {
    // A narrow gap needs more lines to count as a gutter, since word spaces can line up by chance.
    const bool parted = row.seed() >= 0 && piece.seed() >= 0 && !same_seed;
    const int needed = parted || gap > 2.5 * kSize ? 3 : gap > kSize ? 5 : 6;
    if (gutters.lines_along(row.right(), piece.left(), cvRound(middle)) >= needed) return INFINITY;
  }
  return same_seed ? 0 : 1 + step + std::max(gap, 0) / 4.0;
}

std::vector<Row> join_pieces(const std::vector<Row>& pieces, const Gutters& gutters) {
  std::vector<Row> rows;
  for (const Row& piece : pieces) {
    Row* best = nullptr;
    double least = INFINITY;
    for (Row& row : rows) {
      const double cost = cost_of_joining(row, piece, gutters);
      if (cost >= least) continue;
      least = cost;
      best = &row;
    }
    if (best != nullptr) {
      best->join(piece);
    } else if (rows.push_back(piece); rows.size() > kMaxLinesOnPage) {
      throw InputError(fmt::format("the page seems to have over {} lines", kMaxLinesOnPage),
                       "if it is text and not a picture or noise, cut it into parts");
    }
  }
  return rows;
}

/// Rejoins lines that were cut at a river: word spaces that line up by chance and look like a
/// gutter. Unlike a true gutter, a river has uncut lines close above and below it.
void mend_rivers(std::vector<Row>& rows) {
  const auto has_whole_line = [&](const cv::Rect& both, int direction) {
    return std::ranges::any_of(rows, [&](const Row& other) {
      const double distance = direction * (centre_of(other.box()).y - centre_of(both).y);
      const int overlap = std::min(other.right(), both.br().x) - std::max(other.left(), both.x);
      return distance > kSize && distance < 7 * kSize && overlap > 0.9 * both.width;
    });
  };
  for (auto row = rows.begin(); row != rows.end();) {
    const auto rest = std::find_if(row + 1, rows.end(), [&](const Row& other) {
      const int gap = other.left() - row->right();
      if (gap < 0 || gap > 2.5 * kSize) return false;
      const cv::Rect both = row->box() | other.box();
      return std::abs(row->middle_at(other.left()) - other.middle_at(other.left())) < kSize / 2 &&
             has_whole_line(both, -1) && has_whole_line(both, 1);
    });
    if (rest == rows.end()) {
      ++row;
    } else {
      row->join(*rest);
      rows.erase(rest);
    }
  }
}

/// Removes rows of a few blobs that lie within a longer row. They are broken descenders or large
/// accents.
void drop_fragments(std::vector<Row>& rows) {
  const std::vector<Row> all = rows;
  std::erase_if(rows, [&](const Row& row) {
    if (row.letters().size() > 3) return false;
    return std::ranges::any_of(all, [&](const Row& other) {
      const cv::Point2d centre = centre_of(row.box());
      return other.letters().size() > 3 && centre.x > other.left() && centre.x < other.right() &&
             std::abs(centre.y - other.middle_at(centre.x)) < 1.3 * other.size();
    });
  });
}

void reach_punctuation(std::vector<Row>& rows, Boxes marks) {
  std::ranges::stable_sort(marks, {}, &cv::Rect::x);
  for (Row& row : rows) {
    for (const cv::Rect& mark : marks) {
      if (mark.br().x > row.right() && lies_along(row, mark, kSize)) row.reach(mark);
    }
    for (auto mark = marks.rbegin(); mark != marks.rend(); ++mark) {
      if (mark->x < row.left() && lies_along(row, *mark, kSize)) row.reach(*mark);
    }
  }
}

data::LineShape on_scan(data::LineShape shape, const LevelPage& level, data::Size scan,
                        bool mirrored) {
  for (auto* points : {&shape.outline, &shape.baseline}) {
    for (data::Point& point : *points) {
      const cv::Vec2d moved = level.to_scan * cv::Vec3d(point.x, point.y, 1);
      // Points are rounded to whole pixels, so that a line gives the same crop after it is written
      // to a file and read back.
      point = {std::clamp<double>(cvRound(moved[0]), 0, scan.width - 1),
               std::clamp<double>(cvRound(moved[1]), 0, scan.height - 1)};
    }
    if (mirrored) std::ranges::reverse(*points);
  }
  return shape;
}

LayoutAnalysis layout_analysis() {
  constexpr data::Module kModule{"layout", "lines must be found, but the support for that",
                                 "build where CMake finds Tesseract's library, as scripts/setup.sh "
                                 "does, or give ALTO or PAGE"};
  return *static_cast<LayoutAnalysis*>(data::find_in_module(kModule, "crnn_layout_analysis"));
}

}  // namespace

void require_line_finder() {
  layout_analysis();
}

std::vector<data::Page::Line> find_lines(const data::Image& scan, data::Direction direction) {
  // A right-to-left page is mirrored, so that the rest can assume left to right.
  const bool mirrored = direction == data::Direction::rtl;
  const LevelPage level = level_page(scan, mirrored);
  if (level.ink.empty()) return {};
  Boxes letters;
  Boxes marks;
  for (const cv::Rect& blob : blobs_of(level.ink)) {
    if (is_letter_shaped(blob)) letters.push_back(blob);
    if (is_mark_shaped(blob)) marks.push_back(blob);
  }
  std::vector<Row> rows = join_pieces(pieces_of(letters, layout_analysis()(level.ink)),
                                      Gutters(letters, level.ink.size()));
  mend_rivers(rows);
  drop_fragments(rows);
  reach_punctuation(rows, marks);

  Boxes boxes(rows.size());
  std::ranges::transform(rows, boxes.begin(), &Row::box);
  std::vector<data::Page::Line> lines;
  int block = 0;
  for (const std::vector<std::size_t>& indexes : blocks_in_reading_order(boxes)) {
    for (const std::size_t i : indexes) {
      data::Page::Line& line = lines.emplace_back();
      line.shape = on_scan(rows[i].shape(), level, scan.size(), mirrored);
      line.block = block;
      line.is_recovered = rows[i].seed() < 0;
    }
    ++block;
  }
  return lines;
}

}  // namespace crnn::model
