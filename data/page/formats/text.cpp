#include "data/page/formats/text.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "data/page/line_band.h"

namespace crnn::data {
namespace {

/// The direction of the page's text, for each rotation of its lines.
using Directions = std::map<double, Point>;

Directions directions_of(const Page& page) {
  std::map<double, std::vector<LineBand>> bands;
  for (const Page::Line& line : page.lines) {
    if (auto band = band_of(line.shape)) bands[line.shape.rotation].push_back(*std::move(band));
  }
  Directions directions;
  for (const auto& [rotation, turned] : bands) directions[rotation] = mean_direction(turned);
  return directions;
}

/// Whether two lines are neighbours in a row. Their own slope suits a curled page, but a short line
/// says little about its slope, so the page's direction counts too.
bool stand_side_by_side(const LineShape& left, const LineShape& right, const Directions& usual) {
  const std::optional<LineBand> a = band_of(left);
  const std::optional<LineBand> b = band_of(right);
  if (!a || !b) return false;
  const Point step = b->baseline.front() - a->baseline.back();
  const auto are_level = [&](Point along) {
    return step.dot(along) > -a->height() / 2 &&
           std::abs(step.dot(along.downwards())) < 0.6 * std::min(a->height(), b->height());
  };
  return are_level((a->length() > b->length() ? a : b)->direction()) ||
         are_level(usual.at(left.rotation));
}

/// A cell that was read as empty keeps its tab, so that those after it stay in their columns. A row
/// of such cells is left out, since an empty line would look like the end of a block.
std::vector<std::string> rows_of_found_lines(const Block& block, const Directions& usual,
                                             bool right_to_left) {
  const auto is_continued = [&](const LineShape& first, const LineShape& second) {
    return right_to_left ? stand_side_by_side(second, first, usual)
                         : stand_side_by_side(first, second, usual);
  };
  std::vector<std::string> rows;
  for (const Page::Line* before = nullptr; const Page::Line& line : block.lines) {
    if (before != nullptr && is_continued(before->shape, line.shape)) {
      rows.back() += '\t' + line.text;
    } else {
      rows.push_back(line.text);
    }
    before = &line;
  }
  for (std::string& row : rows) row.erase(row.find_last_not_of('\t') + 1);
  std::erase(rows, "");
  return rows;
}

std::vector<std::string> rows_of_given_lines(const Block& block) {
  std::vector<std::string> rows;
  for (const Page::Line& line : block.lines) rows.push_back(line.text);
  return rows;
}

class TextWriter final : public PageWriter {
 public:
  explicit TextWriter(const WriterTarget& target) : out_(target.out) {}

  void add(const Page& page) override {
    if (page.number > 1) out_ << '\f';
    const Directions usual = page.lines_were_found ? directions_of(page) : Directions();
    const char* gap = "";
    for (const Block& block : blocks_of(page)) {
      const std::vector<std::string> rows =
          page.lines_were_found ? rows_of_found_lines(block, usual, page.right_to_left)
                                : rows_of_given_lines(block);
      if (rows.empty()) continue;
      out_ << std::exchange(gap, "\n");
      for (const std::string& row : rows) out_ << row << '\n';
    }
  }

 private:
  std::ostream& out_;
};

}  // namespace

std::unique_ptr<PageWriter> open_text_writer(const WriterTarget& target) {
  return std::make_unique<TextWriter>(target);
}

}  // namespace crnn::data
