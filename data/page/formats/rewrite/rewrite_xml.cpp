#include "data/page/formats/rewrite/rewrite_xml.h"

#include <cmath>
#include <map>

#include "data/page/formats/rewrite/edit_xml.h"
#include "data/page/formats/xml_file.h"
#include "data/system/input_error.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace {

std::vector<pugi::xml_node> descendants(pugi::xml_node root, std::string_view name) {
  std::vector<pugi::xml_node> found;
  root.find_node([&](pugi::xml_node node) {
    if (local_name(node) == name) found.push_back(node);
    return false;
  });
  return found;
}

/// The name stays as it is if it ends in the right one, whatever folders come before that.
void rename_scan(pugi::xml_node root, const WriterTarget& target) {
  const auto is_right = [&](std::string_view name) {
    return strip(name.substr(name.find_last_of("/\\") + 1)) == target.scan;
  };
  if (target.document.kind == Document::Kind::page_xml) {
    const pugi::xml_node page = children(root, {"Page"}).at(0);
    if (!is_right(page.attribute("imageFilename").value()))
      set_attribute(page, "imageFilename", target.scan);
    return;
  }
  const auto child = [](pugi::xml_node parent, const char* name, pugi::xml_node next) {
    const std::vector<pugi::xml_node> found = children(parent, {name});
    return found.empty() ? add_element(parent, name, next) : found.front();
  };
  const pugi::xml_node description = child(root, "Description", root.first_child());
  const auto later = children(description, {"OCRProcessing", "Processing"});
  const pugi::xml_node image = child(description, "sourceImageInformation",
                                     later.empty() ? pugi::xml_node() : later.front());
  const pugi::xml_node name = child(image, "fileName", image.first_child());
  if (!is_right(name.child_value())) name.text() = xml_characters(target.scan).c_str();
}

void mark_as_typed(pugi::xml_node element, bool is_typed, Document::Kind kind) {
  if (kind == Document::Kind::alto) {
    if (element.attribute("CS").as_bool() != is_typed) set_attribute(element, "CS", is_typed);
    return;
  }
  std::string custom = element.attribute("custom").value();
  const std::size_t tag = custom.find(kTypedTag);
  if (is_typed == (tag != std::string::npos)) return;
  is_typed ? custom.append(" ").append(kTypedTag) : custom.erase(tag, kTypedTag.size());
  set_attribute(element, "custom", strip(custom));
}

/// A PAGE region may repeat the text of its lines. If one of them has changed, so must that.
void rewrite_region_texts(const std::vector<pugi::xml_node>& elements,
                          const std::vector<Page::Line>& lines, const std::vector<bool>& changed) {
  std::map<pugi::xml_node, std::pair<std::string, bool>> regions;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto [entry, is_new] = regions.try_emplace(elements[lines[i].xml_index].parent());
    entry->second.first += (is_new ? "" : "\n") + lines[i].text;
    entry->second.second |= changed[i];
  }
  for (const auto& [region, content] : regions) {
    if (content.second && !children(region, {"TextEquiv"}).empty())
      set_text_equiv(region, content.first);
  }
}

void rewrite(const WriterTarget& target, const std::vector<Page::Line>& lines,
             const std::vector<bool>& changed) {
  const Document& document = target.document;
  TextReader reader(document.encoding, {});
  const XmlFile xml(document.path, reader, /*verbatim=*/true);
  document.require_unchanged();
  const std::vector<pugi::xml_node> elements = descendants(xml.root(), "TextLine");
  if (elements.size() != lines.size())
    throw InputError(document.path + ": it has lines outside its page");

  int dropped = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (changed[i] || lines[i].is_typed)
      mark_as_typed(elements[lines[i].xml_index], lines[i].is_typed, document.kind);
    if (!changed[i]) continue;
    if (document.kind == Document::Kind::alto) {
      rewrite_alto_line(elements[lines[i].xml_index], lines[i]);
    } else {
      dropped += rewrite_page_line(elements[lines[i].xml_index], lines[i]);
    }
  }
  if (dropped > 0)
    target.log.warn("{}: {} tag(s) in `custom` are dropped, since their text is gone",
                    document.path, dropped);
  rewrite_region_texts(elements, lines, changed);
  if (!target.scan.empty()) rename_scan(xml.root(), target);

  const pugi::xml_node top = xml.root().root();
  if (top.first_child().type() == pugi::node_declaration)
    top.first_child().attribute("encoding") = "UTF-8";
  for (const pugi::xml_node node : top.children()) {
    node.print(target.out, "", pugi::format_raw, pugi::encoding_utf8);
    target.out << '\n';
  }
}

Box in_stated_units(const Box& box, const Page& page) {
  if (!page.stated_size.is_usable()) return box;
  const double across = page.stated_size.width / page.size.width;
  const double down = page.stated_size.height / page.size.height;
  const auto scaled = [](int length, double scale) {
    return static_cast<int>(std::lrint(length * scale));
  };
  return {scaled(box.x, across), scaled(box.y, down), std::max(1, scaled(box.width, across)),
          std::max(1, scaled(box.height, down))};
}

class XmlRewriter final : public PageWriter {
 public:
  explicit XmlRewriter(WriterTarget target) : target_(std::move(target)) {}

  void add(const Page& page) override {
    std::vector<Page::Line> lines = page.lines;
    std::vector<bool> changed;
    for (Page::Line& line : lines) {
      for (Page::Word& word : line.words) word.box = in_stated_units(word.box, page);
      changed.push_back(line.is_read);
    }
    rewrite(target_, lines, changed);
  }

 private:
  WriterTarget target_;
};

}  // namespace

std::unique_ptr<PageWriter> open_xml_rewriter(const WriterTarget& target) {
  return std::make_unique<XmlRewriter>(target);
}

void write_with_new_texts(const WriterTarget& target, const Page& page,
                          const std::vector<bool>& changed) {
  std::vector<Page::Line> lines = page.lines;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Text text = changed[i] ? from_utf8(lines[i].text) : Text();
    for (const TextView word : split_words(text)) lines[i].words.push_back({Text(word), {}, {}});
  }
  rewrite(target, lines, changed);
}

}  // namespace crnn::data
