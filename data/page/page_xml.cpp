#include <fmt/format.h>

#include "data/page/xml_file.h"
#include "data/page/xml_pages.h"

namespace crnn::data {
namespace {

/// Of several readings, the one with the lowest index is the ground truth.
pugi::xml_node best_reading(pugi::xml_node element) {
  pugi::xml_node best;
  for (const pugi::xml_node reading : element.children("TextEquiv")) {
    if (best.empty() || reading.attribute("index").as_int() < best.attribute("index").as_int()) {
      best = reading;
    }
  }
  return best;
}

std::string own_text(pugi::xml_node element) {
  std::string text;
  // A comment or a CDATA section splits the text into several nodes.
  for (const pugi::xml_node part : best_reading(element).child("Unicode").children())
    text += part.value();
  return text;
}

std::string text_of(pugi::xml_node line) {
  std::string text = own_text(line);
  if (!text.empty()) return text;
  for (const pugi::xml_node word : line.children("Word")) text += own_text(word) + ' ';
  return text;
}

int text_index_of(pugi::xml_node line) {
  const pugi::xml_node holder = own_text(line).empty() ? line.child("Word") : line;
  return best_reading(holder).attribute("index").as_int();
}

/// A region's own skew includes the page's, and its text may be turned further within it.
double rotation_of(pugi::xml_node line) {
  return inherited_angle(line, "orientation") + inherited_angle(line, "readingOrientation");
}

std::vector<cv::Point2d> points_of(pugi::xml_node element) {
  std::string points = element.attribute("points").value();
  for (const pugi::xml_node point : element.children("Point")) {
    points += fmt::format(" {},{}", point.attribute("x").value(), point.attribute("y").value());
  }
  return parse_points(points);
}

}  // namespace

Page read_page_xml(pugi::xml_node root) {
  const pugi::xml_node element = root.child("Page");
  Page page{
      element.attribute("imageFilename").value(),
      {element.attribute("imageWidth").as_double(), element.attribute("imageHeight").as_double()},
      {}};
  for (const pugi::xml_node line : descendants(element, "TextLine")) {
    page.lines.push_back(
        {line,
         line.attribute("id").value(),
         text_of(line),
         {points_of(line.child("Coords")), points_of(line.child("Baseline")), rotation_of(line)},
         text_index_of(line)});
  }
  return page;
}

}  // namespace crnn::data
