// ALTO 4.2.

#include <fmt/format.h>

#include "app/output/pages/markup.h"
#include "app/output/pages/page_writer.h"

namespace crnn::app {
namespace {

std::string place_of(const cv::Rect& box) {
  return fmt::format(R"(HPOS="{}" VPOS="{}" WIDTH="{}" HEIGHT="{}")", box.x, box.y, box.width,
                     box.height);
}

class AltoWriter final : public PageWriter {
 public:
  explicit AltoWriter(const WriterTarget& target) : out_(target.out) {
    out_ << fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://www.loc.gov/standards/alto/ns-v4# http://www.loc.gov/standards/alto/v4/alto-4-2.xsd">
<Description>
  <MeasurementUnit>pixel</MeasurementUnit>
  <sourceImageInformation><fileName>{}</fileName></sourceImageInformation>
  <Processing ID="reading"><processingSoftware><softwareName>crnn</softwareName></processingSoftware></Processing>
</Description>
<Layout>
)",
                        xml_text(target.scan));
  }

  void add(const ReadPage& read) override {
    const cv::Size size = read.page.size;
    out_ << fmt::format(
        "<Page ID=\"p{0}\" PHYSICAL_IMG_NR=\"{0}\" WIDTH=\"{1}\" HEIGHT=\"{2}\">\n<PrintSpace "
        "{3}>\n",
        read.number, size.width, size.height, place_of({{}, size}));
    int blocks = 0;
    int lines = 0;
    for (const Block& block : blocks_of(read.page)) {
      out_ << fmt::format("  <TextBlock ID=\"p{}_b{}\" {}>\n", read.number, ++blocks,
                          place_of(block.box));
      for (const data::Page::Line& line : block.lines) {
        add(line, fmt::format("p{}_l{}", read.number, ++lines), box_on(read.page, line));
      }
      out_ << "  </TextBlock>\n";
    }
    out_ << "</PrintSpace>\n</Page>\n";
  }

  void finish() override { out_ << "</Layout>\n</alto>\n"; }

 private:
  void add(const data::Page::Line& line, const std::string& id, const cv::Rect& box) {
    const std::string baseline = points_text(line.shape.baseline, ' ');
    out_ << fmt::format(
        "    <TextLine ID=\"{}\" {}{}>\n      <Shape><Polygon POINTS=\"{}\"/></Shape>\n", id,
        place_of(box), baseline.empty() ? "" : " BASELINE=\"" + baseline + '"',
        points_text(line.shape.outline, ' '));
    int number = 0;
    for (const data::Page::Word& word : line.words) {
      if (number > 0) out_ << "      <SP/>\n";
      out_ << fmt::format("      <String ID=\"{}_w{}\" CONTENT=\"{}\" {} WC=\"{:.4f}\"/>\n", id,
                          ++number, xml_text(data::to_utf8(word.text)), place_of(word.box),
                          word.confidence);
    }
    if (number == 0) out_ << "      <String CONTENT=\"\"/>\n";
    out_ << "    </TextLine>\n";
  }

  std::ostream& out_;
};

}  // namespace

std::unique_ptr<PageWriter> open_alto_writer(const WriterTarget& target) {
  return open_writer<AltoWriter>(target);
}

}  // namespace crnn::app
