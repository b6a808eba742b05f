#include "data/page/formats/xml_lines.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "data/page/formats/markup.h"

namespace crnn::data {
namespace {

/// Numbers the IDs that a ReadingOrder of PAGE or ALTO refers to, in its order.
void rank_references(pugi::xml_node group, std::unordered_map<std::string, int>& ranks) {
  std::vector<pugi::xml_node> members(group.begin(), group.end());
  std::ranges::stable_sort(
      members, {}, [](pugi::xml_node member) { return member.attribute("index").as_int(); });
  for (const pugi::xml_node member : members) {
    rank_references(member, ranks);
    for (const char* name : {"regionRef", "REF"}) {
      if (const pugi::xml_attribute id = member.attribute(name))
        ranks.try_emplace(id.value(), static_cast<int>(ranks.size()));
    }
  }
}

/// That of the element or its nearest ancestor with one. What the order leaves out comes last.
int rank_of(pugi::xml_node element, const std::unordered_map<std::string, int>& ranks) {
  for (; !element.empty() && !ranks.empty(); element = element.parent()) {
    for (const char* name : {"id", "ID"}) {
      if (const auto found = ranks.find(element.attribute(name).value()); found != ranks.end())
        return found->second;
    }
  }
  return static_cast<int>(ranks.size());
}

/// Corrections and predictions name a line by its ID, so each line needs its own.
void make_ids_unique(std::vector<Page::Line>& lines) {
  std::map<std::string, int> uses;
  for (int number = 0; Page::Line& line : lines) {
    // Saved corrections number only the lines that can be samples.
    const bool is_sample = is_utf8(line.text) && line.shape.outline.size() >= 3;
    if (is_sample) ++number;
    if (line.id.empty())
      line.id = is_sample ? std::to_string(number) : fmt::format("line{}", line.xml_index + 1);
    ++uses[line.id];
  }
  std::map<std::string, int> seen;
  for (Page::Line& line : lines) {
    if (uses[line.id] > 1) line.id += fmt::format("~{}", ++seen[line.id]);
  }
}

}  // namespace

std::vector<Page::Line> read_line_elements(const XmlFile& xml, pugi::xml_node page,
                                           const std::function<Page::Line(pugi::xml_node)>& read) {
  std::vector<Page::Line> lines;
  std::unordered_map<std::string, int> ranks;
  for (const pugi::xml_node holder : {page, xml.root()})
    rank_references(holder.child("ReadingOrder"), ranks);
  pugi::xml_node region;
  int block = -1;
  page.find_node([&](pugi::xml_node element) {
    if (element.name() != std::string_view("TextLine")) return false;
    if (std::exchange(region, element.parent()) != element.parent()) ++block;
    Page::Line& line = lines.emplace_back(read(element));
    line.block = block;
    line.is_typed =
        element.attribute("CS").as_bool() ||
        std::string_view(element.attribute("custom").value()).find(kTypedTag) != std::string::npos;
    line.xml_line = xml.line_of(element);
    line.xml_index = static_cast<int>(lines.size()) - 1;
    line.order = rank_of(element, ranks);
    return false;
  });
  make_ids_unique(lines);
  return lines;
}

double inherited_angle(pugi::xml_node element, const char* name) {
  while (!element.empty() && element.attribute(name).empty()) element = element.parent();
  const double angle = element.attribute(name).as_double();
  return std::isfinite(angle) ? angle : 0;
}

}  // namespace crnn::data
