#include "data/page/formats/page_xml.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include "data/page/formats/markup.h"
#include "data/page/formats/xml_lines.h"
#include "data/system/hex.h"

namespace crnn::data {
namespace {

/// Of several readings, the one with the lowest index is the ground truth.
pugi::xml_node best_reading(pugi::xml_node element) {
  pugi::xml_node best;
  for (const pugi::xml_node reading : children(element, {"TextEquiv"})) {
    if (best.empty() || reading.attribute("index").as_int() < best.attribute("index").as_int())
      best = reading;
  }
  return best;
}

std::string text_of(pugi::xml_node line) {
  std::string text = text_equiv_of(line);
  if (!text.empty()) return text;
  for (const pugi::xml_node word : line.children("Word")) text += text_equiv_of(word) + ' ';
  return text;
}

int text_index_of(pugi::xml_node line) {
  const pugi::xml_node holder = text_equiv_of(line).empty() ? line.child("Word") : line;
  return best_reading(holder).attribute("index").as_int();
}

/// A region's own skew includes the page's, and its text may be turned further within it.
double rotation_of(pugi::xml_node line) {
  return inherited_angle(line, "orientation") + inherited_angle(line, "readingOrientation");
}

std::vector<Point> points_of(pugi::xml_node element) {
  std::string points = element.attribute("points").value();
  for (const pugi::xml_node point : element.children("Point")) {
    points += fmt::format(" {},{}", point.attribute("x").value(), point.attribute("y").value());
  }
  return parse_points(points);
}

std::string coords(std::span<const Point> points) {
  return fmt::format(R"(<Coords points="{}"/>)", points_text(points));
}

std::string text_equiv(std::string_view text, float confidence) {
  return fmt::format(R"(<TextEquiv conf="{:.4f}"><Unicode>{}</Unicode></TextEquiv>)", confidence,
                     xml_text(text));
}

/// The schema requires a date. Using the input file's modification time keeps the output
/// reproducible.
std::string date_of(const std::string& file) {
  struct stat facts{};
  stat(file.c_str(), &facts);
  return fmt::format("{:%FT%TZ}", fmt::gmtime(facts.st_mtime));
}

class PageXmlWriter final : public PageWriter {
 public:
  explicit PageXmlWriter(WriterTarget target) : target_(std::move(target)) {}

  void add(const Page& page) override {
    std::ostream& out = target_.out;
    const Size size = page.size;
    out << fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<PcGts xmlns="{0}" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="{0} {0}/pagecontent.xsd">
<Metadata><Creator>crnn</Creator><Created>{1}</Created><LastChange>{1}</LastChange><MetadataItem type="imageProperties" name="{6}" value="{7}"/></Metadata>
<Page imageFilename="{2}" imageWidth="{3}" imageHeight="{4}" readingDirection="{5}">
)",
                       "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15",
                       date_of(target_.document.path), xml_text(target_.scan), size.width,
                       size.height, page.right_to_left ? "right-to-left" : "left-to-right",
                       kFingerprintName, to_hex(page.fingerprint));
    const std::vector<Block> blocks = blocks_of(page);
    std::string order;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      order += fmt::format("    <RegionRefIndexed index=\"{}\" regionRef=\"p{}_b{}\"/>\n", i,
                           page.number, i + 1);
    }
    if (!order.empty()) {
      out << "  <ReadingOrder><OrderedGroup id=\"order\">\n"
          << order << "  </OrderedGroup></ReadingOrder>\n";
    }
    int lines = 0;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      out << fmt::format("  <TextRegion id=\"p{}_b{}\"{}>\n    {}\n", page.number, i + 1,
                         angle_attribute("readingOrientation", blocks[i]),
                         coords(corners_of(blocks[i].box)));
      for (const Page::Line& line : blocks[i].lines) {
        add(line, fmt::format("p{}_l{}", page.number, ++lines));
      }
      out << "  </TextRegion>\n";
    }
    out << "</Page>\n</PcGts>\n";
  }

 private:
  void add(const Page::Line& line, const std::string& id) {
    std::ostream& out = target_.out;
    const auto& [outline, baseline, rotation] = line.shape;
    out << fmt::format("    <TextLine id=\"{}\"{}>\n      {}\n", id,
                       line.is_typed ? fmt::format(R"( custom="{}")", kTypedTag) : "",
                       coords(outline.size() < 2 ? corners_of({}) : outline));
    if (baseline.size() > 1)
      out << "      <Baseline points=\"" << points_text(baseline) << "\"/>\n";
    int number = 0;
    for (const Page::Word& word : line.words) {
      out << fmt::format("      <Word id=\"{}_w{}\">{}{}</Word>\n", id, ++number,
                         coords(corners_of(word.box)),
                         text_equiv(to_utf8(word.text), word.confidence));
    }
    out << "      " << text_equiv(line.text, line.confidence) << "\n    </TextLine>\n";
  }

  WriterTarget target_;
};

}  // namespace

std::string text_equiv_of(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node unicode : children(best_reading(element), {"Unicode"})) {
    // A comment or a CDATA section splits the text into several nodes.
    for (const pugi::xml_node part : unicode.children()) {
      if (part.type() != pugi::node_comment) text += part.value();
    }
  }
  return text;
}

Page read_page_xml(const XmlFile& xml) {
  const pugi::xml_node element = xml.root().child("Page");
  Page page{.scan = element.attribute("imageFilename").value(),
            .stated_size = {element.attribute("imageWidth").as_double(),
                            element.attribute("imageHeight").as_double()}};
  page.stated_fingerprint = from_hex(xml.root()
                                         .child("Metadata")
                                         .find_child_by_attribute("name", kFingerprintName)
                                         .attribute("value")
                                         .value());
  page.lines = read_line_elements(xml, element, [](pugi::xml_node line) -> Page::Line {
    return {line.attribute("id").value(),
            text_of(line),
            {points_of(line.child("Coords")), points_of(line.child("Baseline")), rotation_of(line)},
            text_index_of(line)};
  });
  return page;
}

std::unique_ptr<PageWriter> open_page_xml_writer(const WriterTarget& target) {
  return std::make_unique<PageXmlWriter>(target);
}

}  // namespace crnn::data
