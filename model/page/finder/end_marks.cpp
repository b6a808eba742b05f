#include "model/page/finder/end_marks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "model/page/finder/band_holds.h"

namespace crnn::model {
namespace {

using data::LineBand;
using data::Point;

constexpr double kLongestItem = 8;  // Of a list, in line heights.

// The page is sampled on a grid, and these are in its steps.
constexpr int kLineHeight = 40;
constexpr int kWithinLine = 40;     // This much of the line itself shows the tone of its ink.
constexpr int kLetterLeftOver = 8;  // The line may end just within its last letter.
constexpr int kWidestSpace = 36;
constexpr int kWidestIndent = 80;
constexpr int kNarrowestMark = 5;
constexpr int kWidestMark = 48;
constexpr int kPaperBeyond = 16;  // A leader or a broken rule goes on sooner.
constexpr int kMargin = 4;
constexpr int kBeyondLine = kWidestIndent + kWidestMark + kPaperBeyond;
// Above the baseline. A mark lies between these, where dots of a leader and underlines do not.
constexpr int kLowestInk = 2;
constexpr int kHighestInk = 21;
constexpr int kRows = 26;

/// Its tones from the baseline upwards.
using Column = std::array<int, kRows>;
enum class Content { paper, mark, other };

/// From inside the line outwards. What is off the page repeats its edge.
std::vector<Column> columns_across(const data::Image& page, Point end, Point outwards, Point up) {
  std::vector<Column> columns(kWithinLine + kBeyondLine);
  for (int x = -kWithinLine; Column& column : columns) {
    for (int y = 0; y < kRows; ++y) {
      const Point at = end + outwards * x + up * y;
      column[y] = page.row(
          std::clamp(static_cast<int>(at.y), 0,
                     page.height - 1))[std::clamp(static_cast<int>(at.x), 0, page.width - 1)];
    }
    ++x;
  }
  return columns;
}

/// The tone that so many thirtieths of the samples are darker than.
int quantile(std::span<const Column> columns, int thirtieths) {
  std::vector<int> tones;
  for (const Column& column : columns) tones.insert(tones.end(), column.begin(), column.end());
  const auto tone = tones.begin() + std::ssize(tones) * thirtieths / 30;
  std::ranges::nth_element(tones, tone);
  return *tone;
}

/// What each column past the line's end holds.
std::vector<Content> contents_beyond(std::span<const Column> columns) {
  const int paper = quantile(columns, 15);
  const int dark = quantile(columns.first(kWithinLine), 1) - paper;
  const int light = quantile(columns.first(kWithinLine), 29) - paper;
  const int ink = -dark > light ? dark : light;
  std::vector<Content> contents;
  for (const Column& column : columns.subspan(kWithinLine)) {
    Content& content = contents.emplace_back(Content::paper);
    for (int y = 0; y < kRows && content != Content::other; ++y) {
      // A thin dash is paler than the letters.
      if (3 * (column[y] - paper) * ink <= ink * ink) continue;
      content = y >= kLowestInk && y <= kHighestInk ? Content::mark : Content::other;
    }
  }
  return contents;
}

/// Ink past a line's end, with paper beyond it.
struct Mark {
  Point near;  ///< Its two edges, on the baseline.
  Point far;
  Point margin;  ///< A little way outwards.
  bool is_hanging = false;
};

std::optional<Mark> mark_past(const data::Image& page, const LineBand& band, Point end) {
  const Point along = band.direction() * (band.height() / kLineHeight);
  const Point outwards = end == band.baseline.front() ? along * -1 : along;
  const std::vector<Content> contents =
      contents_beyond(columns_across(page, end, outwards, along.downwards() * -1));
  const auto skip = [&](int from, Content content) {
    while (from < kBeyondLine && contents[from] == content) ++from;
    return from;
  };
  const int letter = skip(0, Content::other);
  const int start = skip(letter, Content::paper);
  const int stop = skip(start, Content::mark);
  // If the line ends within the mark, any of it may be left over.
  const int narrowest = start == letter ? 1 : kNarrowestMark;
  if (letter > kLetterLeftOver || start > kWidestIndent || stop - start < narrowest ||
      stop - start > kWidestMark || skip(stop, Content::paper) - stop < kPaperBeyond) {
    return std::nullopt;
  }
  return Mark{end + outwards * start, end + outwards * stop, outwards * kMargin,
              start > kWidestSpace};
}

/// Whether a line other than `band` has any of the mark.
bool is_taken(const Mark& mark, const LineBand& band, std::span<const LineBand> bands) {
  const Point up = band.direction().downwards() * (-0.3 * band.ascent);
  const std::array points{mark.near, (mark.near + mark.far) * 0.5, mark.far + mark.margin};
  return std::ranges::any_of(bands, [&](const LineBand& other) {
    return &other != &band &&
           std::ranges::any_of(points, [&](Point point) { return holds(other, point + up, 1, 1); });
  });
}

/// Whether one is right above the other and as wide, as two bullets are and two specks are not.
bool are_in_one_list(const Mark& a, const Mark& b, const LineBand& band) {
  const Point along = band.direction();
  const double down = std::abs((a.far - b.far).dot(along.downwards())) / band.height();
  const double tolerance = 0.1 * band.height();
  return down > 0.5 && down < kLongestItem && std::abs((a.far - b.far).dot(along)) < tolerance &&
         std::abs((a.near - b.near).dot(along)) < tolerance;
}

}  // namespace

void add_end_marks(const data::Image& page, std::vector<LineBand>& bands) {
  std::vector<std::pair<Mark, std::size_t>> marks;
  for (std::size_t i = 0; i < bands.size(); ++i) {
    for (Point* end : {&bands[i].baseline.front(), &bands[i].baseline.back()}) {
      const std::optional<Mark> mark = mark_past(page, bands[i], *end);
      if (!mark) continue;
      marks.emplace_back(*mark, i);
      if (!mark->is_hanging && !is_taken(*mark, bands[i], bands)) *end = mark->far + mark->margin;
    }
  }
  for (const auto& [mark, line] : marks) {
    const LineBand& band = bands[line];
    const auto is_twin = [&](const auto& other) {
      return are_in_one_list(mark, other.first, band);
    };
    if (!mark.is_hanging || std::ranges::none_of(marks, is_twin) || is_taken(mark, band, bands))
      continue;
    LineBand bullet{{mark.near - mark.margin, mark.far + mark.margin}, band.ascent, band.descent};
    if (mark.margin.dot(band.direction()) < 0) std::ranges::reverse(bullet.baseline);
    bands.push_back(std::move(bullet));
  }
}

}  // namespace crnn::model
