#include "data/text/charset.h"

#include <stdexcept>
#include <unordered_set>

namespace crnn::data {

Charset::Charset(Text characters) : characters_(std::move(characters)) {
  int next = kBlank + 1;
  for (const char32_t c : characters_) class_of_[c] = next++;
}

std::optional<int> Charset::class_of(char32_t c) const {
  const auto found = class_of_.find(c);
  return found == class_of_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<int> Charset::encode(TextView text) const {
  std::vector<int> classes;
  classes.reserve(text.size());
  for (const char32_t c : text) {
    const auto found = class_of(c);
    if (!found) throw std::out_of_range(quoted(c) + " is not in the charset");
    classes.push_back(*found);
  }
  return classes;
}

Text Charset::decode(std::span<const int> classes) const {
  Text text;
  for (const int index : classes) text.push_back(characters_.at(index - 1));
  return text;
}

Text merge_characters(Text first, TextView second) {
  std::unordered_set<char32_t> seen(first.begin(), first.end());
  for (const char32_t c : second) {
    if (seen.insert(c).second) first.push_back(c);
  }
  return first;
}

}  // namespace crnn::data
