#include "data/page/formats/rewrite/edit_xml.h"

#include <map>

#include "data/text/edits.h"

namespace crnn::data {

pugi::xml_node add_element(pugi::xml_node parent, const char* name, pugi::xml_node next) {
  const std::string_view own = parent.name();
  const std::string full = std::string(own.substr(0, own.find(':') + 1)) + name;
  return next.empty() ? parent.append_child(full.c_str())
                      : parent.insert_child_before(full.c_str(), next);
}

void remove_elements(const std::vector<pugi::xml_node>& elements) {
  for (const pugi::xml_node element : elements) element.parent().remove_child(element);
}

std::vector<std::optional<Predecessor>> pair_words(const std::vector<std::string>& old_words,
                                                   std::span<const Page::Word> words) {
  // Each distinct word becomes one character, so that the edits between two texts are of words.
  std::map<std::string, char32_t> codes;
  const auto code_of = [&](const std::string& word) {
    return codes.try_emplace(word, codes.size()).first->second;
  };
  Text before;
  Text after;
  for (const std::string& word : old_words) before += code_of(word);
  for (const Page::Word& word : words) after += code_of(to_utf8(word.text));

  std::vector<std::optional<Predecessor>> predecessors(after.size());
  const std::vector<std::optional<std::size_t>> places = align_positions(before, after);
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (places[i]) predecessors[*places[i]] = {i, before[i] == after[*places[i]]};
  }
  return predecessors;
}

}  // namespace crnn::data
