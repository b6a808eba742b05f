#include <regex>

#include "data/page/formats/page_xml.h"
#include "data/page/formats/rewrite/edit_xml.h"
#include "data/text/edits.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace {

/// The first of these children, which is what a new one must come before, or else null.
pugi::xml_node first_child(pugi::xml_node parent, std::initializer_list<std::string_view> names) {
  const std::vector<pugi::xml_node> found = children(parent, names);
  return found.empty() ? pugi::xml_node() : found.front();
}

/// The schema of 2010 lists the points as elements, so a word's follow its line's.
void add_coords(pugi::xml_node word, const Box& box, pugi::xml_node line) {
  const pugi::xml_node of_line = first_child(line, {"Coords"});
  if (box.empty()) return void(word.prepend_copy(of_line));
  const pugi::xml_node coords = add_element(word, "Coords", word.first_child());
  if (first_child(of_line, {"Point"}).empty())
    return set_attribute(coords, "points", points_text(corners_of(box)));
  for (const auto& [x, y] : corners_of(box)) {
    const pugi::xml_node point = add_element(coords, "Point");
    set_attribute(point, "x", x);
    set_attribute(point, "y", y);
  }
}

void rewrite_words(pugi::xml_node element, const Page::Line& line) {
  const std::vector<pugi::xml_node> old = children(element, {"Word"});
  if (old.empty() && (line.words.empty() || line.words.front().box.empty())) return;
  const pugi::xml_node next =
      first_child(element, {"Word", "TextEquiv", "TextStyle", "UserDefined", "Labels"});
  std::vector<std::string> texts(old.size());
  std::ranges::transform(old, texts.begin(), [](pugi::xml_node word) {
    return std::string(strip(text_equiv_of(word)));
  });
  const auto predecessors = pair_words(texts, line.words);
  int serial = 0;
  for (std::size_t i = 0; i < line.words.size(); ++i) {
    const Page::Word& word = line.words[i];
    pugi::xml_node own = predecessors[i]
                             ? element.insert_copy_before(old[predecessors[i]->index], next)
                             : add_element(element, "Word", next);
    if (predecessors[i] && predecessors[i]->is_unchanged) continue;
    while (own.attribute("id").empty()) {
      const std::string id = fmt::format("line{}_word{}", line.xml_index + 1, ++serial);
      if (element.find_child_by_attribute("id", id.c_str()).empty()) set_attribute(own, "id", id);
    }
    remove_elements(children(own, {"Glyph"}));
    if (!word.box.empty()) remove_elements(children(own, {"Coords"}));
    if (children(own, {"Coords"}).empty()) add_coords(own, word.box, element);
    const pugi::xml_node reading = set_text_equiv(own, to_utf8(word.text));
    if (!word.box.empty()) set_attribute(reading, "conf", fmt::format("{:.4f}", word.confidence));
  }
  remove_elements(old);
}

/// Transkribus marks stretches of a line in `custom`, as `name {offset:4; length:6; ...}`. This
/// moves each to where its text now stands, and returns how many had none left.
int move_tags(pugi::xml_node element, TextView before, TextView after) {
  constexpr std::size_t kLongestTag = 2000;  // The regex library recurses on each character.
  static const std::regex kStretch(R"(offset:\s*(\d{1,9});\s*length:\s*(\d{1,9});)");
  const std::string custom = element.attribute("custom").value();
  if (custom.find("offset") == std::string::npos) return 0;
  const std::vector<std::optional<std::size_t>> positions = align_positions(before, after);
  std::string moved;
  int dropped = 0;
  for (std::string_view rest = custom; !rest.empty();) {
    const std::string tag(rest.substr(0, std::min(rest.find('}'), rest.size()) + 1));
    rest.remove_prefix(tag.size());
    std::smatch stretch;
    if (tag.size() > kLongestTag || !std::regex_search(tag, stretch, kStretch)) {
      moved += tag;
      continue;
    }
    std::vector<std::size_t> kept;
    const std::size_t offset = std::stoul(stretch[1]);
    for (std::size_t i = offset; i < std::min(offset + std::stoul(stretch[2]), before.size());
         ++i) {
      if (positions[i]) kept.push_back(*positions[i]);
    }
    if (kept.empty()) {
      ++dropped;
    } else {
      moved += fmt::format("{}offset:{}; length:{};{}", stretch.prefix().str(), kept.front(),
                           kept.back() + 1 - kept.front(), stretch.suffix().str());
    }
  }
  set_attribute(element, "custom", strip(moved));
  return dropped;
}

}  // namespace

pugi::xml_node set_text_equiv(pugi::xml_node element, const std::string& text) {
  const std::vector<pugi::xml_node> old = children(element, {"TextEquiv"});
  const pugi::xml_node reading = add_element(
      element, "TextEquiv",
      old.empty() ? first_child(element, {"TextStyle", "UserDefined", "Labels"}) : old.front());
  add_element(reading, "Unicode").text() = xml_characters(text).c_str();
  remove_elements(old);
  return reading;
}

int rewrite_page_line(pugi::xml_node element, const Page::Line& line) {
  rewrite_words(element, line);
  const std::string before = text_equiv_of(element);
  if (line.is_read && strip(before) == line.text && !before.empty()) return 0;
  const pugi::xml_node reading = set_text_equiv(element, line.text);
  if (line.is_read) {
    set_attribute(reading, "conf", fmt::format("{:.4f}", line.confidence));
  } else if (line.text_index > 0) {
    set_attribute(reading, "index", line.text_index);
  }
  return move_tags(element, try_from_utf8(before).value_or(Text()), from_utf8(line.text));
}

}  // namespace crnn::data
