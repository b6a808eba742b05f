// PAGE 2019.

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include "app/output/pages/markup.h"
#include "app/output/pages/page_writer.h"

namespace crnn::app {
namespace {

std::string coords(std::span<const cv::Point2d> points) {
  return fmt::format(R"(<Coords points="{}"/>)", points_text(points));
}

std::string text_equiv(std::string_view text, float confidence) {
  return fmt::format(R"(<TextEquiv conf="{:.4f}"><Unicode>{}</Unicode></TextEquiv>)", confidence,
                     xml_text(text));
}

/// The schema wants a date. The input's gives the same bytes on every run.
std::string date_of(const std::string& file) {
  struct stat facts{};
  stat(file.c_str(), &facts);
  return fmt::format("{:%FT%TZ}", fmt::gmtime(facts.st_mtime));
}

class PageXmlWriter final : public PageWriter {
 public:
  explicit PageXmlWriter(WriterTarget target) : target_(std::move(target)) {}

  void add(const ReadPage& read) override {
    std::ostream& out = target_.out;
    const cv::Size size = read.page.size;
    out << fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<PcGts xmlns="{0}" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="{0} {0}/pagecontent.xsd">
<Metadata><Creator>crnn</Creator><Created>{1}</Created><LastChange>{1}</LastChange></Metadata>
<Page imageFilename="{2}" imageWidth="{3}" imageHeight="{4}" readingDirection="{5}">
)",
                       "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15",
                       date_of(target_.document.path), xml_text(target_.scan), size.width,
                       size.height, read.right_to_left ? "right-to-left" : "left-to-right");
    const std::vector<Block> blocks = blocks_of(read.page);
    std::string order;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      order += fmt::format("    <RegionRefIndexed index=\"{}\" regionRef=\"p{}_b{}\"/>\n", i,
                           read.number, i + 1);
    }
    if (!order.empty()) {
      out << "  <ReadingOrder><OrderedGroup id=\"order\">\n"
          << order << "  </OrderedGroup></ReadingOrder>\n";
    }
    int lines = 0;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      out << fmt::format("  <TextRegion id=\"p{}_b{}\">\n    {}\n", read.number, i + 1,
                         coords(corners_of(blocks[i].box)));
      for (const data::Page::Line& line : blocks[i].lines) {
        add(line, fmt::format("p{}_l{}", read.number, ++lines));
      }
      out << "  </TextRegion>\n";
    }
    out << "</Page>\n</PcGts>\n";
  }

 private:
  void add(const data::Page::Line& line, const std::string& id) {
    std::ostream& out = target_.out;
    const auto& [outline, baseline, rotation] = line.shape;
    out << fmt::format("    <TextLine id=\"{}\">\n      {}\n", id,
                       coords(outline.size() < 2 ? corners_of({}) : outline));
    if (baseline.size() > 1)
      out << "      <Baseline points=\"" << points_text(baseline) << "\"/>\n";
    int number = 0;
    for (const data::Page::Word& word : line.words) {
      out << fmt::format("      <Word id=\"{}_w{}\">{}{}</Word>\n", id, ++number,
                         coords(corners_of(word.box)),
                         text_equiv(data::to_utf8(word.text), word.confidence));
    }
    out << "      " << text_equiv(line.text, line.confidence) << "\n    </TextLine>\n";
  }

  WriterTarget target_;
};

}  // namespace

std::unique_ptr<PageWriter> open_page_xml_writer(const WriterTarget& target) {
  return open_writer<PageXmlWriter>(target);
}

}  // namespace crnn::app
