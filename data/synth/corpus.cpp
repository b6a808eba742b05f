#include "data/synth/corpus.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <unicode/brkiter.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include "data/sources/layouts/discover.h"
#include "data/system/input_error.h"
#include "data/text/character_names.h"
#include "data/text/icu_string.h"

namespace crnn::data {
namespace {

constexpr std::size_t kMaxWordLength = 40;

/// Returns a key that is equal for characters that can replace each other in an invented word, or 0
/// for characters that are never replaced.
int kind_of(char32_t c) {
  const auto code = static_cast<UChar32>(c);
  const int role = u_getIntPropertyValue(code, UCHAR_INDIC_SYLLABIC_CATEGORY);
  if (u_isalnum(code) == 0 && role != U_INSC_VOWEL_DEPENDENT) return 0;
  // Thai vowels that are letters stand either before the consonant or after the tone mark, so the
  // two kinds are kept apart.
  const int leads = u_getIntPropertyValue(code, UCHAR_LOGICAL_ORDER_EXCEPTION);
  const int category = role == U_INSC_VOWEL_DEPENDENT && is_mark(c) ? 0 : u_charType(code);
  return u_getIntPropertyValue(code, UCHAR_SCRIPT) << 16 | role << 8 | leads << 7 | category;
}

bool is_virama(char32_t c) {
  constexpr int kViramaClass = 9;
  return u_getCombiningClass(static_cast<UChar32>(c)) == kViramaClass;
}

bool is_written_without_spaces(char32_t c) {
  const auto code = static_cast<UChar32>(c);
  const int breaking = u_getIntPropertyValue(code, UCHAR_LINE_BREAK);
  return is_letter(c) && (breaking == U_LB_IDEOGRAPHIC || breaking == U_LB_COMPLEX_CONTEXT ||
                          u_getIntPropertyValue(code, UCHAR_SCRIPT) == USCRIPT_TIBETAN);
}

/// Cuts where a line may break: between Chinese characters, and between the words of Thai.
std::vector<Text> split_at_line_breaks(TextView text) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createLineInstance(icu::Locale::getRoot(), status));
  check_icu(status);
  const icu::UnicodeString string = to_icu(text);
  breaks->setText(string);
  std::vector<Text> pieces;
  for (int start = 0, end = breaks->next(); end != icu::BreakIterator::DONE;
       start = std::exchange(end, breaks->next())) {
    pieces.push_back(from_icu(string.tempSubStringBetween(start, end)));
  }
  return pieces;
}

}  // namespace

Corpus::Corpus(const std::vector<std::string>& paths, const TextSettings& settings,
               const std::string& encoding, const Log& log) {
  if (paths.empty()) {
    throw InputError("rendered lines need a text", "set synth.text to a file of text or words");
  }
  name_ = paths.front();
  for (const std::string& path : paths) {
    for (const Text& line : read_text_lines(path, encoding, log))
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
  bool starts_line = true;
  for (const TextView run : split_words(text)) {
    const bool unspaced = std::ranges::any_of(run, is_written_without_spaces);
    // In such a script the end of a line does not stand for a space.
    bool joined = std::exchange(starts_line, false) && unspaced;
    for (const Text& piece : unspaced ? split_at_line_breaks(run) : std::vector{Text(run)}) {
      for (TextView rest = piece; !rest.empty();) {
        std::size_t length = std::min(rest.size(), kMaxWordLength);
        while (length < rest.size() && is_mark(rest[length])) ++length;
        words_.emplace_back(rest.substr(0, length));
        joined_.push_back(std::exchange(joined, true));
        rest.remove_prefix(length);
      }
    }
  }
}

void Corpus::keep_words(const std::function<bool(TextView)>& usable, const std::string& is_wrong,
                        const std::string& remedy, const Log& log) {
  const auto first = std::ranges::find_if_not(words_, usable);
  if (first == words_.end()) return;
  const auto culprit =
      std::ranges::find_if_not(*first, [&](char32_t c) { return usable({&c, 1}); });
  const std::string cause = fmt::format(
      "{} {}", culprit == first->end() ? to_utf8(*first) : describe(*culprit), is_wrong);
  const std::size_t total = words_.size();
  std::vector<bool> joined;
  for (std::size_t i = 0; i < total; ++i) {
    if (usable(words_[i])) joined.push_back(joined_[i]);
  }
  joined_ = std::move(joined);
  const std::size_t removed = std::erase_if(words_, std::not_fn(usable));
  if (words_.empty()) throw InputError(name_ + ": no word can be rendered: " + cause, remedy);
  log.warn("{}: {} of {} words are not rendered; in the first, {}\n  {}", name_, removed, total,
           cause, remedy);
  index_characters();
}

std::size_t Corpus::find_rare(Random& random) const {
  return random.pick(random.pick(words_by_character_));
}

Text Corpus::invent(Text word, Random& random) const {
  for (std::size_t i = 0; i < word.size(); ++i) {
    // Conjuncts are mostly kept. A language has few, each with its own shape, and random consonants
    // would seldom form one.
    const bool starts_conjunct = i + 1 < word.size() && is_virama(word[i + 1]);
    const bool ends_conjunct = i > 0 && is_virama(word[i - 1]);
    if (starts_conjunct || (ends_conjunct && random.chance(0.5))) continue;
    if (const int kind = kind_of(word[i])) word[i] = random.pick(characters_by_kind_.at(kind));
  }
  return word;
}

void Corpus::index_characters() {
  std::map<char32_t, std::vector<std::uint32_t>> places;
  if (std::ranges::find(joined_, false) != joined_.end()) places[U' '];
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
