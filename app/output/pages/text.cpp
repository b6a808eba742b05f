// A line for each line, an empty one between blocks, and a form feed between pages.

#include "app/output/pages/markup.h"
#include "app/output/pages/page_writer.h"

namespace crnn::app {
namespace {

class TextWriter final : public PageWriter {
 public:
  explicit TextWriter(const WriterTarget& target) : out_(target.out) {}

  void add(const ReadPage& read) override {
    if (read.number > 1) out_ << '\f';
    const char* gap = "";
    for (const Block& block : blocks_of(read.page)) {
      out_ << std::exchange(gap, "\n");
      for (const data::Page::Line& line : block.lines) out_ << line.text << '\n';
    }
  }

 private:
  std::ostream& out_;
};

}  // namespace

std::unique_ptr<PageWriter> open_text_writer(const WriterTarget& target) {
  return open_writer<TextWriter>(target);
}

}  // namespace crnn::app
