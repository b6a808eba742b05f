#include <algorithm>

#include "data/page/formats/alto.h"
#include "data/page/formats/rewrite/edit_xml.h"

namespace crnn::data {
namespace {

void set_box(pugi::xml_node string, const Box& box) {
  if (box.empty()) return;
  set_attribute(string, "HPOS", box.x);
  set_attribute(string, "VPOS", box.y);
  set_attribute(string, "WIDTH", box.width);
  set_attribute(string, "HEIGHT", box.height);
}

/// `model` is an old String whose style the new one takes, if it is not null.
void add_string(pugi::xml_node element, pugi::xml_node next, const Page::Word& word,
                pugi::xml_node model, bool keeps_id) {
  pugi::xml_node string = add_element(element, "String", next);
  for (const pugi::xml_attribute kept : model.attributes()) string.append_copy(kept);
  for (const char* stale : {"CC", "WC", "SUBS_CONTENT", "SUBS_TYPE"})
    string.remove_attribute(stale);
  if (!keeps_id) string.remove_attribute("ID");
  set_attribute(string, "CONTENT", to_utf8(word.text));
  set_box(string, word.box);
  if (!word.box.empty()) set_attribute(string, "WC", fmt::format("{:.4f}", word.confidence));
}

}  // namespace

void rewrite_alto_line(pugi::xml_node element, const Page::Line& line) {
  const std::vector<pugi::xml_node> old = children(element, {"String", "SP", "HYP"});
  const pugi::xml_node next = old.empty() ? pugi::xml_node() : old.front();
  const std::vector<AltoWord> old_words = alto_words(element);
  // eScriptorium, among others, writes one String for the whole line.
  const pugi::xml_node whole =
      old_words.size() == 1 ? old_words.front().elements.front() : pugi::xml_node();
  if (line.words.empty() || (old_words.size() <= 1 && line.words.front().box.empty())) {
    add_string(element, next, {from_utf8(line.text), {}, {}}, whole, /*keeps_id=*/true);
    return remove_elements(old);
  }

  std::vector<std::string> texts(old_words.size());
  std::ranges::transform(old_words, texts.begin(), &AltoWord::text);
  const auto predecessors = pair_words(texts, line.words);
  const auto is_unchanged = [&](std::size_t i) {
    if (!predecessors[i] || !predecessors[i]->is_unchanged) return false;
    // Only a line's last word may have a HYP.
    return i + 1 == line.words.size() ||
           local_name(old_words[predecessors[i]->index].elements.back()) != "HYP";
  };
  for (std::size_t i = 0; i < line.words.size(); ++i) {
    const std::vector<pugi::xml_node> own =
        predecessors[i] ? old_words[predecessors[i]->index].elements : std::vector{whole};
    if (i > 0) {
      const auto space = std::ranges::find(old, own.front());
      const bool keeps_space = is_unchanged(i - 1) && is_unchanged(i) && space != old.begin() &&
                               local_name(space[-1]) == "SP";
      keeps_space ? element.insert_copy_before(space[-1], next) : add_element(element, "SP", next);
    }
    if (!is_unchanged(i)) {
      add_string(element, next, line.words[i], own.front(), predecessors[i].has_value());
      continue;
    }
    for (const pugi::xml_node part : own) {
      const pugi::xml_node copy = element.insert_copy_before(part, next);
      if (part == own.front() && part.attribute("HPOS").empty()) set_box(copy, line.words[i].box);
    }
  }
  remove_elements(old);
}

}  // namespace crnn::data
