#include "data/page/formats/text.h"

#include <algorithm>
#include <utility>

#include "data/page/line_band.h"

namespace crnn::data {
namespace {

/// Whether two lines that follow each other are cells of one row.
bool stand_side_by_side(const LineShape& first, const LineShape& second) {
  const std::optional<LineBand> a = band_of(first);
  const std::optional<LineBand> b = band_of(second);
  if (!a || !b) return false;
  const Point along = (a->length() > b->length() ? a : b)->direction();
  const bool is_rightwards = (b->baseline.front() - a->baseline.front()).dot(along) > 0;
  const Point step = is_rightwards ? b->baseline.front() - a->baseline.back()
                                   : a->baseline.front() - b->baseline.back();
  return step.dot(along) > -a->height() / 2 &&
         std::abs(step.dot(along.downwards())) < 0.6 * std::min(a->height(), b->height());
}

class TextWriter final : public PageWriter {
 public:
  explicit TextWriter(const WriterTarget& target) : out_(target.out) {}

  void add(const Page& page) override {
    if (page.number > 1) out_ << '\f';
    const char* gap = "";
    for (const Block& block : blocks_of(page)) {
      if (page.lines_were_found &&
          std::ranges::all_of(block.lines, &std::string::empty, &Page::Line::text))
        continue;
      out_ << std::exchange(gap, "\n");
      const Page::Line* before = nullptr;
      for (const Page::Line& line : block.lines) {
        // An empty line would look like the end of a block.
        if (page.lines_were_found && line.text.empty()) continue;
        if (before != nullptr)
          out_ << (page.lines_were_found && stand_side_by_side(before->shape, line.shape) ? '\t'
                                                                                          : '\n');
        out_ << line.text;
        before = &line;
      }
      if (before != nullptr) out_ << '\n';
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
