#include "data/page/formats/xml_file.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include <fmt/format.h>

#include "data/page/formats/markup.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

/// The encoding in the XML declaration, or empty if there is none or it is unknown. A declared UTF
/// encoding is ignored too, because editors leave it in files that they save in another encoding.
std::string declared_encoding(std::string_view bytes) {
  if (!bytes.starts_with("<?xml")) return {};
  const std::string_view declaration = bytes.substr(0, bytes.find('>'));
  const std::size_t quote = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (quote == std::string_view::npos) return {};
  const std::string_view rest = declaration.substr(quote + 1);
  const std::string name(rest.substr(0, rest.find_first_of("\"'")));
  return ascii_lower(name).starts_with("utf") || !is_known_encoding(name) ? "" : name;
}

/// Removes namespace prefixes from element names. It stops at the first node that is too deep.
struct PrefixRemover : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    const std::string_view name = node.name();
    if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
      node.set_name(std::string(name.substr(colon + 1)).c_str());
    }
    return depth() < XmlFile::kMaxDepth;
  }
};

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

XmlFile::XmlFile(const std::string& file, TextReader& reader, bool verbatim) {
  const std::string bytes = read_file(file, kMaxBytes);
  const std::string text = reader.decode(bytes, file, declared_encoding(bytes));
  if (std::ranges::count(text, '<') > kMaxTags) {
    throw InputError(fmt::format("{}: the XML has over {} tags", file, kMaxTags),
                     "export one file for each page");
  }
  for (std::ptrdiff_t i = 0; i < std::ssize(text); ++i) {
    if (text[i] == '\n') line_ends_.push_back(i);
  }
  // pugixml does not expand entities, which is safe, but would leave "&name;" in a label.
  if (const std::size_t entity = text.find("<!ENTITY"); entity != std::string::npos) {
    throw InputError(fmt::format("{}:{}: XML entities are not expanded", file, line_at(entity)),
                     "write out their text, as xmllint --noent --dropdtd does");
  }
  const unsigned options =
      verbatim ? pugi::parse_full | pugi::parse_ws_pcdata : pugi::parse_default;
  const pugi::xml_parse_result result =
      document_.load_buffer(text.data(), text.size(), options, pugi::encoding_utf8);
  if (!result) {
    throw InputError(fmt::format("{}:{}: not valid XML: {}", file, line_at(result.offset),
                                 result.description()));
  }
  if (PrefixRemover walker; !verbatim && !document_.traverse(walker)) {
    throw InputError(fmt::format("{}: XML is nested over {} deep", file, kMaxDepth));
  }
}

int XmlFile::line_of(pugi::xml_node node) const {
  return line_at(node.offset_debug());
}

int XmlFile::line_at(std::ptrdiff_t offset) const {
  return 1 + static_cast<int>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin());
}

bool is_xml_of(const std::filesystem::path& folder, const std::string& name,
               std::string_view root) {
  if (!has_extension(name, {".xml"})) return false;
  const std::string head = peek_text(folder / name);
  return std::ranges::any_of(split(head, '<'), [&](std::string_view tag) {
    tag = tag.substr(0, tag.find_first_of(" \t\n>"));
    return tag.substr(tag.find(':') + 1) == root;
  });
}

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
