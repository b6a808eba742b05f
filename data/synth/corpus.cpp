#include "data/synth/corpus.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <unicode/uchar.h>

#include "data/base/input_error.h"
#include "data/sources/discover.h"
#include "data/text/character_names.h"

namespace crnn::data {
namespace {

constexpr std::size_t kMaxWordLength = 40;

/// Equal for characters that can stand in for each other; 0 for those that stay as they are.
int kind_of(char32_t c) {
  const auto code = static_cast<UChar32>(c);
  const int role = u_getIntPropertyValue(code, UCHAR_INDIC_SYLLABIC_CATEGORY);
  if (u_isalnum(code) == 0 && role != U_INSC_VOWEL_DEPENDENT) return 0;
  const int category = role == U_INSC_VOWEL_DEPENDENT ? 0 : u_charType(code);
  return u_getIntPropertyValue(code, UCHAR_SCRIPT) << 16 | role << 8 | category;
}

bool is_virama(char32_t c) {
  constexpr int kViramaClass = 9;
  return u_getCombiningClass(static_cast<UChar32>(c)) == kViramaClass;
}

}  // namespace

Corpus::Corpus(const std::vector<std::string>& paths, const TextSettings& settings,
               const std::string& encoding) {
  if (paths.empty()) {
    throw InputError("rendered lines need a text", "set synth.text to a file of text or words");
  }
  name_ = paths.front();
  for (const std::string& path : paths) {
    for (const Text& line : read_text_lines(path, encoding))
      add_words(canonical_label(line, settings));
  }
  if (words_.empty()) throw InputError(name_ + ": the text is empty", "write some words in it");
  index_characters();
}

Corpus::Corpus(std::string name, const std::vector<Text>& texts) : name_(std::move(name)) {
  for (const Text& text : texts) add_words(text);
  index_characters();
}

void Corpus::add_words(TextView text) {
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

void Corpus::keep_words(const std::function<bool(TextView)>& usable, const std::string& is_wrong,
                        const std::string& remedy) {
  const auto first = std::ranges::find_if_not(words_, usable);
  if (first == words_.end()) return;
  const auto culprit =
      std::ranges::find_if_not(*first, [&](char32_t c) { return usable({&c, 1}); });
  const std::string cause = fmt::format(
      "{} {}", culprit == first->end() ? to_utf8(*first) : describe(*culprit), is_wrong);
  const std::size_t total = words_.size();
  const std::size_t removed = std::erase_if(words_, std::not_fn(usable));
  if (words_.empty()) throw InputError(name_ + ": no word can be rendered: " + cause, remedy);
  spdlog::warn("{}: {} of {} words are not rendered; in the first, {}\n  {}", name_, removed, total,
               cause, remedy);
  index_characters();
}

std::size_t Corpus::find_rare(Random& random) const {
  return random.pick(random.pick(words_by_character_));
}

Text Corpus::invent(Text word, Random& random) const {
  for (std::size_t i = 0; i < word.size(); ++i) {
    // A language has few conjuncts, each with a shape of its own, and chance would seldom hit them.
    const bool starts_conjunct = i + 1 < word.size() && is_virama(word[i + 1]);
    const bool ends_conjunct = i > 0 && is_virama(word[i - 1]);
    if (starts_conjunct || (ends_conjunct && random.chance(0.5))) continue;
    if (const int kind = kind_of(word[i])) word[i] = random.pick(characters_by_kind_.at(kind));
  }
  return word;
}

void Corpus::index_characters() {
  std::map<char32_t, std::vector<std::uint32_t>> places = {{U' ', {}}};
  for (std::uint32_t position = 0; position < words_.size(); ++position) {
    for (const char32_t c : words_[position]) places[c].push_back(position);
  }
  alphabet_.clear();
  characters_by_kind_.clear();
  words_by_character_.clear();
  for (auto& [c, positions] : places) {
    alphabet_ += c;
    characters_by_kind_[kind_of(c)] += c;
    if (!positions.empty()) words_by_character_.push_back(std::move(positions));
  }
}

}  // namespace crnn::data
