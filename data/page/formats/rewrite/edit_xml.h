#pragma once

#include <functional>
#include <optional>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "data/page/formats/markup.h"

namespace crnn::data {

/// Adds an element with its parent's namespace prefix, before `next`, or last if that is null.
pugi::xml_node add_element(pugi::xml_node parent, const char* name, pugi::xml_node next = {});

void set_attribute(pugi::xml_node element, const char* name, const auto& value) {
  pugi::xml_attribute attribute = element.attribute(name);
  if (attribute.empty()) attribute = element.append_attribute(name);
  attribute = xml_characters(fmt::format("{}", value)).c_str();
}

void remove_elements(const std::vector<pugi::xml_node>& elements);

/// The old word that a new one takes the place of.
struct Predecessor {
  std::size_t index;
  bool is_unchanged;
};

/// For each new word, the same word of the old line, or else the one in its place, if there is one.
std::vector<std::optional<Predecessor>> pair_words(const std::vector<std::string>& old_words,
                                                   std::span<const Page::Word> words);

/// Give a TextLine the text and words of `line`. An unchanged word keeps its elements as they are.
/// The words' boxes are in the file's units, and may be empty. The second returns how many tags in
/// `custom` it dropped, because their text is gone.
void rewrite_alto_line(pugi::xml_node element, const Page::Line& line);
int rewrite_page_line(pugi::xml_node element, const Page::Line& line);

/// Replaces the TextEquiv children of a PAGE element by one, and returns it.
pugi::xml_node set_text_equiv(pugi::xml_node element, const std::string& text);

}  // namespace crnn::data
