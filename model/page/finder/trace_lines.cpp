#include "model/page/finder/trace_lines.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "model/families/finder_network.h"

namespace crnn::model {
namespace {

using data::Point;

constexpr double kLongestRiver = 6;  ///< In heights, with a whole line at either end.

/// A cell that may be in a line's core.
struct Cell {
  int column = 0;
  const float* values = nullptr;
  double weight = 0;
  double baseline = 0;  ///< Where it says that its line's baseline is.
};

double length_in(const float* cell, FinderChannel channel) {
  return kFinderLineHeight * std::exp(std::clamp(cell[channel], -4.0F, 4.0F));
}

/// Where one column of cells puts the baseline.
struct Column {
  double weight = 0;
  double y = 0;
  double peak = 0;  ///< Its highest chance of being in a line.
};

/// The value at `at` of a straight line, fitted to the columns within about `reach` of there.
double fitted(std::span<const Column> columns, double at, double reach) {
  double sum = 0;
  double x = 0;
  double y = 0;
  double xx = 0;
  double xy = 0;
  const auto first = static_cast<std::ptrdiff_t>(std::max(0.0, at - 3 * reach));
  for (std::ptrdiff_t i = first;
       i < std::ssize(columns) && static_cast<double>(i) <= at + 3 * reach; ++i) {
    const double offset = static_cast<double>(i) - at;
    const double weight = columns[i].weight * std::exp(-0.5 * offset * offset / (reach * reach));
    sum += weight;
    x += weight * offset;
    y += weight * columns[i].y;
    xx += weight * offset * offset;
    xy += weight * offset * columns[i].y;
  }
  // A short line says little about its slope, and so is drawn nearly level.
  constexpr double kStiffness = 4;
  const double slope = (sum * xy - x * y) / (sum * xx - x * x + kStiffness * sum * sum);
  return (y - slope * x) / sum;
}

/// It is straight if it nearly is, and otherwise has a point every few letters.
std::vector<Point> baseline_through(std::span<const Column> columns, int first_column, double left,
                                    double right, double height) {
  const auto point_at = [&](double x, double reach) {
    return Point{x, fitted(columns, x / kFinderCell - 0.5 - first_column, reach)};
  };
  const double everywhere = 10.0 * static_cast<double>(columns.size());
  const std::vector straight = {point_at(left, everywhere), point_at(right, everywhere)};
  const int pieces = static_cast<int>((right - left) / (1.5 * height)) + 1;
  std::vector<Point> curved;
  double furthest = 0;
  for (int i = 0; i <= pieces; ++i) {
    const Point point = curved.emplace_back(
        point_at(std::lerp(left, right, 1.0 * i / pieces), height / kFinderCell));
    furthest = std::max(furthest, std::abs(point.y - data::height_at(straight, point.x)));
  }
  return furthest < 0.08 * height ? straight : curved;
}

TracedLine line_of(std::span<const Cell> cells) {
  const auto [first, last] = std::ranges::minmax(cells, {}, &Cell::column);
  std::vector<Column> columns(last.column - first.column + 1);
  TracedLine line;
  double total = 0;
  for (const auto& [column, values, weight, baseline] : cells) {
    Column& own = columns[column - first.column];
    own = {own.weight + weight, own.y + weight * baseline, std::max(own.peak, weight)};
    total += weight;
    line.band.ascent += weight * length_in(values, kLogAscent);
    line.band.descent += weight * length_in(values, kLogDescent);
    const std::array<double, 4> turns = turns_in(values);
    line.sideways += weight * (turns[1] + turns[3]);
    line.upside_down += weight * turns[2];
  }
  line.band.ascent /= total;
  line.band.descent /= total;
  line.sideways /= total;
  line.upside_down /= total;
  for (Column& column : columns) {
    if (column.weight > 0) column.y /= column.weight;
    line.confidence += column.peak / static_cast<double>(columns.size());
  }
  // A cell at the end is only as likely as the part of it that the line covers.
  const double margin = 0.06 * line.band.height();
  const double left = kFinderCell * (first.column + 1 - columns.front().peak) - margin;
  const double right =
      std::max(left + kFinderCell, kFinderCell * (last.column + columns.back().peak) + margin);
  line.band.baseline = baseline_through(columns, first.column, left, right, line.band.height());
  return line;
}

struct Piece {
  TracedLine line;
  std::vector<Cell> cells;

  Point start() const { return line.band.baseline.front(); }
  Point end() const { return line.band.baseline.back(); }
  double height() const { return line.band.height(); }
};

/// Whether whole lines close the gap at `at` from above and below. Spaces that happen to line up
/// through a few lines of a paragraph make such a gap, which printers call a river.
bool is_river(Point at, double height, std::span<const Piece> near) {
  double above = kLongestRiver * height;
  double below = above;
  for (const Piece& other : near) {
    if (other.start().x > at.x - 2 * height || other.end().x < at.x + 2 * height) continue;
    const double down = data::height_at(other.line.band.baseline, at.x) - at.y;
    double& nearest = down < 0 ? above : below;
    nearest = std::min(nearest, std::abs(down));
  }
  return above + below < kLongestRiver * height;
}

/// Whether only a space parts the two. A gutter may be as narrow, but other lines start at it too.
bool is_continued_by(const Piece& left, const Piece& right, std::span<const Piece> near) {
  const auto [height, higher] = std::minmax({left.height(), right.height()});
  const Point gap = right.start() - left.end();
  if (gap.x < 0 || gap.x > 1.2 * height || std::abs(gap.y) > 0.25 * height || higher > 1.4 * height)
    return false;
  // A dash that opens a speech, which leaves the words after it in line like a column.
  if (left.line.band.length() < 1.3 * height && gap.x < 0.35 * height) return true;
  // Short pieces between whole lines may be the cells of a receipt.
  const bool is_prose = std::min(left.line.band.length(), right.line.band.length()) > 6 * height;
  if (is_prose && is_river(right.start(), height, near)) return true;
  return gap.x <= 0.6 * height && std::ranges::none_of(near, [&](const Piece& other) {
           const Point step = other.start() - right.start();
           return &other != &right && step.x > -gap.x / 2 && step.x < 0.5 * height &&
                  std::abs(step.y) < 2.5 * height;
         });
}

/// The network sometimes ends a line at a space between words.
std::vector<TracedLine> with_spaces_closed(std::vector<Piece> pieces) {
  const auto start_y = [](const Piece& piece) { return piece.start().y; };
  std::ranges::stable_sort(pieces, {}, start_y);
  std::vector<Piece*> next(pieces.size());
  std::vector<bool> follows(pieces.size());
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const double y = pieces[i].end().y;
    const double reach = kLongestRiver * pieces[i].height();
    const std::span near(std::ranges::lower_bound(pieces, y - reach, {}, start_y),
                         std::ranges::upper_bound(pieces, y + reach, {}, start_y));
    for (Piece& other : near) {
      if (follows[&other - pieces.data()] || !is_continued_by(pieces[i], other, near)) continue;
      next[i] = &other;
      follows[&other - pieces.data()] = true;
      break;
    }
  }
  std::vector<TracedLine> lines;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (follows[i]) continue;
    std::vector<Cell>& cells = pieces[i].cells;
    for (const Piece* piece = next[i]; piece != nullptr; piece = next[piece - pieces.data()])
      cells.insert(cells.end(), piece->cells.begin(), piece->cells.end());
    lines.push_back(next[i] != nullptr ? line_of(cells) : std::move(pieces[i].line));
  }
  return lines;
}

}  // namespace

std::array<double, 4> turns_in(const float* cell) {
  const std::span<const float, 4> logits(cell + kTurns, 4);
  const float most = std::ranges::max(logits);
  std::array<double, 4> chances{};
  double sum = 0;
  for (int i = 0; i < 4; ++i) sum += chances[i] = std::exp(logits[i] - most);
  for (double& chance : chances) chance /= sum;
  return chances;
}

std::vector<TracedLine> trace_lines(const ViewMap& map) {
  constexpr float kLeastLogit = -0.5;
  const int rows = std::min(map.rows(), map.size.height / kFinderCell + 1);
  const int columns = std::min(map.columns(), map.size.width / kFinderCell + 1);
  std::vector<bool> taken(std::size_t{1} * rows * columns);
  const auto is_free = [&](int row, int column) {
    return row >= 0 && row < rows && column >= 0 && column < columns &&
           !taken[std::size_t{1} * row * columns + column] &&
           map.cell(row, column)[kCore] > kLeastLogit;
  };
  const auto baseline_at = [&](int row, int column) {
    return kFinderCell * (row + 0.5) +
           kFinderLineHeight * std::clamp(map.cell(row, column)[kDrop], -2.0F, 2.0F);
  };

  std::vector<Piece> pieces;
  std::vector<Cell> cells;
  std::vector<std::pair<int, int>> due;
  const auto take = [&](int row, int column) {
    taken[std::size_t{1} * row * columns + column] = true;
    due.emplace_back(row, column);
  };
  for (int seed = 0; seed < rows * columns; ++seed) {
    if (!is_free(seed / columns, seed % columns)) continue;
    cells.clear();
    for (take(seed / columns, seed % columns); !due.empty();) {
      const auto [row, column] = due.back();
      due.pop_back();
      const float* values = map.cell(row, column);
      const double baseline =
          cells.emplace_back(Cell{column, values, sigmoid(values[kCore]), baseline_at(row, column)})
              .baseline;
      // The cores of two lines may touch, but their cells then point to different baselines.
      const double tolerance = 1 + 0.1 * length_in(values, kLogAscent);
      for (int y = row - 1; y <= row + 1; ++y) {
        for (int x = column - 1; x <= column + 1; ++x) {
          if (is_free(y, x) && std::abs(baseline_at(y, x) - baseline) < tolerance) take(y, x);
        }
      }
    }
    TracedLine line = line_of(cells);
    // A core gets no thicker once its line is about 10 cells high.
    const double cells_high = line.band.height() / kFinderCell;
    const double least_cells = 0.04 * cells_high * std::min(cells_high, 10.0);
    // The network is less sure near its limit of height, where drop capitals are.
    const double least_confidence = line.band.height() > 2 * kFinderLineHeight ? 0.5 : 0.6;
    if (line.confidence >= least_confidence && static_cast<double>(cells.size()) >= least_cells)
      pieces.push_back({std::move(line), cells});
  }
  return with_spaces_closed(std::move(pieces));
}

}  // namespace crnn::model
