#include "data/page/formats/rewrite_xml.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "data/page/formats/markup.h"
#include "data/page/formats/xml_file.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace {

using Line = Page::Line;
using Names = std::initializer_list<std::string_view>;

bool is_named(pugi::xml_node node, Names names) {
  const std::string_view name = node.name();
  return std::ranges::count(names, name.substr(name.find(':') + 1)) > 0;
}

std::vector<pugi::xml_node> children(pugi::xml_node parent, Names names) {
  std::vector<pugi::xml_node> found;
  std::ranges::copy_if(parent.children(), std::back_inserter(found),
                       [&](pugi::xml_node child) { return is_named(child, names); });
  return found;
}

/// Inserts a child element, with its parent's namespace prefix, before `next`, or last if `next` is
/// null.
pugi::xml_node add(pugi::xml_node parent, const char* name, pugi::xml_node next = {}) {
  const std::string_view own = parent.name();
  const std::string full = std::string(own.substr(0, own.find(':') + 1)) + name;
  return next.empty() ? parent.append_child(full.c_str())
                      : parent.insert_child_before(full.c_str(), next);
}

void set(pugi::xml_node node, const char* name, const auto& value) {
  pugi::xml_attribute attribute = node.attribute(name);
  if (attribute.empty()) attribute = node.append_attribute(name);
  attribute = xml_characters(fmt::format("{}", value)).c_str();
}

pugi::xml_node set_text(pugi::xml_node parent, pugi::xml_node next, const std::string& text,
                        std::optional<float> confidence) {
  const pugi::xml_node reading = add(parent, "TextEquiv", next);
  if (confidence) set(reading, "conf", fmt::format("{:.4f}", *confidence));
  add(reading, "Unicode").text() = xml_characters(text).c_str();
  return reading;
}

void remove(const std::vector<pugi::xml_node>& nodes) {
  for (const pugi::xml_node node : nodes) node.parent().remove_child(node);
}

/// Writes the document after calling `rewrite_line` on each TextLine and its index. `rewrite_line`
/// returns whether it changed the line. If a region with a changed line has text of its own, that
/// text is rebuilt from its lines.
void rewrite(const Document& document, const std::vector<Line>& lines,
             const std::function<bool(pugi::xml_node, std::size_t)>& rewrite_line,
             std::ostream& out) {
  TextReader reader("auto", {});
  const XmlFile xml(document.path, reader, /*verbatim=*/true);
  std::vector<pugi::xml_node> elements;
  xml.root().find_node([&](pugi::xml_node node) {
    if (is_named(node, {"TextLine"})) elements.push_back(node);
    return false;
  });
  if (elements.size() != lines.size()) {
    throw InputError(document.path + ": it has lines outside its page, or has changed");
  }
  for (std::size_t i = 0; i < elements.size();) {
    const pugi::xml_node region = elements[i].parent();
    std::string text;
    bool changed = false;
    for (const std::size_t first = i; i < elements.size() && elements[i].parent() == region; ++i) {
      text += (i == first ? "" : "\n") + lines[i].text;
      changed |= rewrite_line(elements[i], i);
    }
    const std::vector<pugi::xml_node> old = children(region, {"TextEquiv"});
    if (!changed || old.empty()) continue;
    set_text(region, old.front(), text, {});
    remove(old);
  }

  const pugi::xml_node top = xml.root().root();
  if (top.first_child().type() == pugi::node_declaration) {
    top.first_child().attribute("encoding") = "UTF-8";
  }
  for (const pugi::xml_node node : top.children()) {
    node.print(out, "", pugi::format_raw, pugi::encoding_utf8);
    out << '\n';
  }
}

/// The child of a PAGE line before which its words and text must be inserted, or null for the end.
pugi::xml_node place_of_text(pugi::xml_node line) {
  const auto later = children(line, {"Word", "TextEquiv", "TextStyle", "UserDefined", "Labels"});
  return later.empty() ? pugi::xml_node() : later.front();
}

class XmlRewriter final : public PageWriter {
 public:
  explicit XmlRewriter(WriterTarget target) : target_(std::move(target)) {}

  void add(const Page& page) override {
    if (const StatedSize stated = page.stated_size; stated.is_usable()) {
      to_units_ = {stated.width / page.size.width, stated.height / page.size.height};
    }
    const auto rewrite_line = [&](pugi::xml_node element, std::size_t i) {
      if (!page.lines[i].is_read) return false;
      const bool is_alto = target_.document.kind == Document::Kind::alto;
      is_alto ? rewrite_alto(element, page.lines[i]) : rewrite_page(element, page.lines[i]);
      return true;
    };
    rewrite(target_.document, page.lines, rewrite_line, target_.out);
  }

 private:
  Box in_units(const Box& box) const {
    const auto scaled = [](int length, double scale) {
      return static_cast<int>(std::lrint(length * scale));
    };
    return {scaled(box.x, to_units_.x), scaled(box.y, to_units_.y), scaled(box.width, to_units_.x),
            scaled(box.height, to_units_.y)};
  }

  void rewrite_alto(pugi::xml_node element, const Line& line) const {
    const std::vector<pugi::xml_node> old = children(element, {"String", "SP", "HYP"});
    const std::vector<pugi::xml_node> strings = children(element, {"String"});
    const pugi::xml_node next = old.empty() ? pugi::xml_node() : old.front();
    if (line.words.empty()) set(data::add(element, "String", next), "CONTENT", "");
    for (std::size_t i = 0; i < line.words.size(); ++i) {
      if (i > 0) data::add(element, "SP", next);
      pugi::xml_node word = data::add(element, "String", next);
      // New words inherit the old words' IDs and styles if their counts are equal, or if a single
      // old String held the whole line.
      if (strings.size() == line.words.size() || strings.size() == 1) {
        for (const pugi::xml_attribute kept : strings[i % strings.size()].attributes()) {
          word.append_copy(kept);
        }
        for (const char* stale : {"CC", "SUBS_CONTENT", "SUBS_TYPE"}) word.remove_attribute(stale);
        if (i >= strings.size()) word.remove_attribute("ID");
      }
      const Box box = in_units(line.words[i].box);
      set(word, "CONTENT", to_utf8(line.words[i].text));
      set(word, "HPOS", box.x);
      set(word, "VPOS", box.y);
      set(word, "WIDTH", box.width);
      set(word, "HEIGHT", box.height);
      set(word, "WC", fmt::format("{:.4f}", line.words[i].confidence));
    }
    remove(old);
  }

  void rewrite_page(pugi::xml_node element, const Line& line) const {
    const std::vector<pugi::xml_node> old = children(element, {"Word", "TextEquiv"});
    const pugi::xml_node next = place_of_text(element);
    const std::vector<pugi::xml_node> words = children(element, {"Word"});
    const bool lists_points = !children(children(element, {"Coords"}).front(), {"Point"}).empty();
    for (std::size_t i = 0; i < line.words.size(); ++i) {
      pugi::xml_node word = data::add(element, "Word", next);
      set(word, "id", fmt::format("{}_word{}", line.id, i + 1));
      if (words.size() == line.words.size()) {
        for (const pugi::xml_attribute kept : words[i].attributes())
          set(word, kept.name(), kept.value());
      }
      const pugi::xml_node coords = data::add(word, "Coords");
      const std::vector<Point> corners = corners_of(in_units(line.words[i].box));
      if (!lists_points) set(coords, "points", points_text(corners));
      for (std::size_t k = 0; lists_points && k < corners.size(); ++k) {
        const pugi::xml_node point = data::add(coords, "Point");
        set(point, "x", corners[k].x);
        set(point, "y", corners[k].y);
      }
      set_text(word, {}, to_utf8(line.words[i].text), line.words[i].confidence);
    }
    set_text(element, next, line.text, line.confidence);
    remove(old);
  }

  WriterTarget target_;
  Point to_units_ = {1, 1};
};

}  // namespace

std::unique_ptr<PageWriter> open_xml_rewriter(const WriterTarget& target) {
  return std::make_unique<XmlRewriter>(target);
}

void write_with_new_texts(const Document& document, const Page& page,
                          const std::vector<bool>& changed, std::ostream& out) {
  const auto rewrite_line = [&](pugi::xml_node line, std::size_t i) {
    if (!changed[i]) return false;
    const std::string& text = page.lines[i].text;
    const auto old = children(line, {"String", "SP", "HYP", "Word", "TextEquiv"});
    if (document.kind == Document::Kind::alto) {
      const pugi::xml_node whole =
          add(line, "String", old.empty() ? pugi::xml_node() : old.front());
      set(whole, "CONTENT", text);
      for (const char* side : {"HPOS", "VPOS", "WIDTH", "HEIGHT"}) {
        if (!line.attribute(side).empty()) set(whole, side, line.attribute(side).value());
      }
    } else {
      const pugi::xml_node reading = set_text(line, place_of_text(line), text, {});
      if (page.lines[i].text_index > 0) set(reading, "index", page.lines[i].text_index);
    }
    remove(old);
    return true;
  };
  rewrite(document, page.lines, rewrite_line, out);
}

}  // namespace crnn::data
