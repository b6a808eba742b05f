#include "data/page/formats/text.h"

#include <utility>

namespace crnn::data {
namespace {

class TextWriter final : public PageWriter {
 public:
  explicit TextWriter(const WriterTarget& target) : out_(target.out) {}

  void add(const Page& page) override {
    if (page.number > 1) out_ << '\f';
    const char* gap = "";
    for (const Block& block : blocks_of(page)) {
      out_ << std::exchange(gap, "\n");
      for (const Page::Line& line : block.lines) out_ << line.text << '\n';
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
