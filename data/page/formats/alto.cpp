#include "data/page/formats/alto.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "data/page/formats/markup.h"
#include "data/page/formats/xml_lines.h"
#include "data/system/hex.h"
#include "data/system/input_error.h"
#include "data/text/names.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace {

/// Some tools write the hyphen into the String, and then mark it with a HYP too.
bool ends_in_hyphen(std::string_view text) {
  return std::ranges::any_of(names("-", "\u00AC", "\u00AD", "\u2010", "\u2011", "\u2E17"),
                             [&](std::string_view hyphen) { return text.ends_with(hyphen); });
}

std::string text_of(pugi::xml_node line) {
  std::string text;
  for (const AltoWord& word : alto_words(line)) text += (text.empty() ? "" : " ") + word.text;
  return text;
}

bool marks_spaces(pugi::xml_node line) {
  bool has_string = false;
  bool has_space = false;
  for (const pugi::xml_node part : line.children()) {
    if (local_name(part) == "String" && has_space) return true;
    has_string |= local_name(part) == "String";
    has_space |= has_string && local_name(part) == "SP";
  }
  return false;
}

std::vector<Point> outline_of(pugi::xml_node line) {
  if (const pugi::xml_node polygon = line.child("Shape").child("Polygon")) {
    return parse_points(polygon.attribute("POINTS").value());
  }
  const auto value = [&](const char* name) { return line.attribute(name).value(); };
  const std::vector<Point> box = parse_points(
      fmt::format("{} {} {} {}", value("HPOS"), value("VPOS"), value("WIDTH"), value("HEIGHT")));
  if (box.size() != 2) return {};
  const Point far{box[0].x + box[1].x, box[0].y + box[1].y};
  return {box[0], {far.x, box[0].y}, far, {box[0].x, far.y}};
}

std::string place_of(const Box& box) {
  return fmt::format(R"(HPOS="{}" VPOS="{}" WIDTH="{}" HEIGHT="{}")", box.x, box.y, box.width,
                     box.height);
}

class AltoWriter final : public PageWriter {
 public:
  explicit AltoWriter(const WriterTarget& target) : out_(target.out), scan_(target.scan) {}

  void add(const Page& page) override {
    out_ << fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://www.loc.gov/standards/alto/ns-v4# http://www.loc.gov/standards/alto/v4/alto-4-2.xsd">
<Description>
  <MeasurementUnit>pixel</MeasurementUnit>
  <sourceImageInformation><fileName>{}</fileName><fileIdentifier fileIdentifierLocation="{}">{}</fileIdentifier></sourceImageInformation>
  <Processing ID="reading"><processingSoftware><softwareName>crnn</softwareName></processingSoftware></Processing>
</Description>
<Layout>
)",
                        xml_text(scan_), kFingerprintName, to_hex(page.fingerprint));
    const Size size = page.size;
    out_ << fmt::format(
        "<Page ID=\"p{0}\" PHYSICAL_IMG_NR=\"{0}\" WIDTH=\"{1}\" HEIGHT=\"{2}\">\n<PrintSpace "
        "{3}>\n",
        page.number, size.width, size.height, place_of({0, 0, size.width, size.height}));
    int blocks = 0;
    int lines = 0;
    for (const Block& block : blocks_of(page)) {
      out_ << fmt::format("  <TextBlock ID=\"p{}_b{}\" {}{}>\n", page.number, ++blocks,
                          place_of(block.box), angle_attribute("ROTATION", block));
      for (const Page::Line& line : block.lines) {
        add(line, fmt::format("p{}_l{}", page.number, ++lines), page.box_of(line));
      }
      out_ << "  </TextBlock>\n";
    }
    out_ << "</PrintSpace>\n</Page>\n</Layout>\n</alto>\n";
  }

 private:
  void add(const Page::Line& line, const std::string& id, const Box& box) {
    const std::string baseline = points_text(line.shape.baseline, ' ');
    out_ << fmt::format(
        "    <TextLine ID=\"{}\" {}{}{}>\n      <Shape><Polygon POINTS=\"{}\"/></Shape>\n", id,
        place_of(box), baseline.empty() ? "" : " BASELINE=\"" + baseline + '"',
        line.is_typed ? R"( CS="true")" : "", points_text(line.shape.outline, ' '));
    int number = 0;
    for (const Page::Word& word : line.words) {
      if (number > 0) out_ << "      <SP/>\n";
      out_ << fmt::format("      <String ID=\"{}_w{}\" CONTENT=\"{}\" {} WC=\"{:.4f}\"/>\n", id,
                          ++number, xml_text(to_utf8(word.text)), place_of(word.box),
                          word.confidence);
    }
    if (number == 0) out_ << "      <String CONTENT=\"\"/>\n";
    out_ << "    </TextLine>\n";
  }

  std::ostream& out_;
  std::string scan_;
};

}  // namespace

std::vector<AltoWord> alto_words(pugi::xml_node line) {
  const bool has_spaces = marks_spaces(line);
  std::vector<AltoWord> words;
  bool starts_word = true;
  for (const pugi::xml_node part : line.children()) {
    const std::string_view name = local_name(part);
    starts_word |= has_spaces ? name == "SP" : name == "String";
    if (name != "String" && name != "HYP") continue;
    if (std::exchange(starts_word, false) && (name == "String" || words.empty()))
      words.emplace_back();
    AltoWord& word = words.back();
    if (name == "String" || !ends_in_hyphen(word.text))
      word.text += part.attribute("CONTENT").value();
    word.elements.push_back(part);
  }
  return words;
}

Page read_alto(const XmlFile& xml) {
  const pugi::xml_node root = xml.root();
  const pugi::xml_node description = root.child("Description");
  const pugi::xml_node element = root.child("Layout").child("Page");
  if (!element.next_sibling("Page").empty()) {
    throw InputError("the file holds several pages", "export one file for each page");
  }
  Page page{.scan = std::string(
                strip(description.child("sourceImageInformation").child_value("fileName"))),
            .stated_size = {element.attribute("WIDTH").as_double(),
                            element.attribute("HEIGHT").as_double()}};
  page.stated_fingerprint =
      from_hex(description.child("sourceImageInformation")
                   .find_child_by_attribute("fileIdentifierLocation", kFingerprintName)
                   .child_value());
  const std::string_view unit = description.child_value("MeasurementUnit");
  if (!page.stated_size.is_stated() && !unit.empty() &&
      unit.find("pixel") == std::string_view::npos) {
    throw InputError(
        fmt::format("lengths are in {}, and the page has no size to scale them by", unit),
        "give Page a WIDTH and a HEIGHT");
  }
  page.lines = read_line_elements(xml, element, [](pugi::xml_node line) -> Page::Line {
    return {line.attribute("ID").value(),
            text_of(line),
            {outline_of(line), parse_points(line.attribute("BASELINE").value()),
             inherited_angle(line, "ROTATION")}};
  });
  return page;
}

std::unique_ptr<PageWriter> open_alto_writer(const WriterTarget& target) {
  return std::make_unique<AltoWriter>(target);
}

}  // namespace crnn::data
