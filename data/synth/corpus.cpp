#include "data/synth/corpus.h"

#include <algorithm>
#include <format>
#include <set>

#include <spdlog/spdlog.h>
#include <unicode/uchar.h>

#include "data/io/input_error.h"
#include "data/text/text_file.h"

namespace crnn {
namespace {

constexpr std::size_t kMaxWordLength = 40;

/// Equal for characters that can stand in for each other; 0 for those that stay as they are.
int kind_of(char32_t c) {
  const auto code = static_cast<UChar32>(c);
  if (u_isalnum(code) == 0) return 0;
  return u_getIntPropertyValue(code, UCHAR_SCRIPT) * U_CHAR_CATEGORY_COUNT + u_charType(code);
}

}  // namespace

Corpus::Corpus(const std::vector<std::string>& files, const TextSettings& settings) {
  if (files.empty()) {
    throw InputError("rendered lines need a text", "set synth.text to a file of text or words");
  }
  name_ = files.front();
  for (const std::string& file : files) {
    const Text text = canonical_label(from_utf8(read_text_file(file)), settings);
    for (TextView word : split_words(text)) {
      // Scripts without spaces would otherwise give a whole paragraph as one word.
      while (!word.empty()) {
        std::size_t length = std::min(word.size(), kMaxWordLength);
        while (length < word.size() && is_mark(word[length])) ++length;
        words_.emplace_back(word.substr(0, length));
        word.remove_prefix(length);
      }
    }
  }
  if (words_.empty()) throw InputError(name_ + ": the text is empty", "write some words in it");
  index_characters();
}

void Corpus::keep_words(const std::function<bool(TextView)>& usable, const std::string& is_wrong,
                        const std::string& remedy) {
  const auto first = std::ranges::find_if_not(words_, usable);
  if (first == words_.end()) return;
  const auto culprit =
      std::ranges::find_if_not(*first, [&](char32_t c) { return usable({&c, 1}); });
  const std::string cause = std::format(
      "{} {}", culprit == first->end() ? to_utf8(*first) : describe(*culprit), is_wrong);
  const std::size_t total = words_.size();
  const std::size_t removed = std::erase_if(words_, std::not_fn(usable));
  if (words_.empty()) throw InputError(name_ + ": no word can be rendered: " + cause, remedy);
  spdlog::warn("{}: {} of {} words are not rendered; in the first, {}\n  {}", name_, removed, total,
               cause, remedy);
  index_characters();
}

Text Corpus::invent(Text word, Random& random) const {
  for (char32_t& c : word) {
    if (const int kind = kind_of(c)) c = random.pick(characters_by_kind_.at(kind));
  }
  return word;
}

void Corpus::index_characters() {
  std::set<char32_t> characters = {U' '};
  for (const Text& word : words_) characters.insert(word.begin(), word.end());
  alphabet_.assign(characters.begin(), characters.end());
  characters_by_kind_.clear();
  for (const char32_t c : alphabet_) characters_by_kind_[kind_of(c)] += c;
}

}  // namespace crnn
