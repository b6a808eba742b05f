#include <algorithm>

#include <fmt/format.h>

#include "data/base/input_error.h"
#include "data/page/xml_file.h"
#include "data/page/xml_pages.h"
#include "data/text/names.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace {

/// Some tools write the hyphen into the String, and then mark it with a HYP too.
bool ends_in_hyphen(std::string_view text) {
  return std::ranges::any_of(names("-", "\u00AC", "\u00AD", "\u2010", "\u2011", "\u2E17"),
                             [&](std::string_view hyphen) { return text.ends_with(hyphen); });
}

/// If the line has SP elements, only they are spaces. Otherwise a space joins its Strings.
std::string text_of(pugi::xml_node line) {
  const bool marks_spaces = !line.child("SP").empty();
  std::string text;
  for (const pugi::xml_node part : line.children()) {
    const std::string_view name = part.name();
    if (name == "SP" || (name == "String" && !marks_spaces && !text.empty())) text += ' ';
    if (name == "String" || (name == "HYP" && !ends_in_hyphen(text)))
      text += part.attribute("CONTENT").value();
  }
  return text;
}

std::vector<cv::Point2d> outline_of(pugi::xml_node line) {
  if (const pugi::xml_node polygon = line.child("Shape").child("Polygon")) {
    return parse_points(polygon.attribute("POINTS").value());
  }
  const auto value = [&](const char* name) { return line.attribute(name).value(); };
  const std::vector<cv::Point2d> box = parse_points(
      fmt::format("{} {} {} {}", value("HPOS"), value("VPOS"), value("WIDTH"), value("HEIGHT")));
  if (box.size() != 2) return {};
  const cv::Point2d far = box[0] + box[1];
  return {box[0], {far.x, box[0].y}, far, {box[0].x, far.y}};
}

}  // namespace

Page read_alto(pugi::xml_node root) {
  const pugi::xml_node description = root.child("Description");
  const pugi::xml_node element = root.child("Layout").child("Page");
  if (!element.next_sibling("Page").empty()) {
    throw InputError("the file holds several pages", "export one file for each page");
  }
  Page page{std::string(strip(description.child("sourceImageInformation").child_value("fileName"))),
            {element.attribute("WIDTH").as_double(), element.attribute("HEIGHT").as_double()},
            {}};
  const std::string_view unit = description.child_value("MeasurementUnit");
  if (page.size.empty() && !unit.empty() && unit.find("pixel") == std::string_view::npos) {
    throw InputError(
        fmt::format("lengths are in {}, and the page has no size to scale them by", unit),
        "give Page a WIDTH and a HEIGHT");
  }
  for (const pugi::xml_node line : descendants(element, "TextLine")) {
    page.lines.push_back({line,
                          line.attribute("ID").value(),
                          text_of(line),
                          {outline_of(line), parse_points(line.attribute("BASELINE").value()),
                           inherited_angle(line, "ROTATION")}});
  }
  return page;
}

}  // namespace crnn::data
