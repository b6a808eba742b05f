#include "data/synth/composer.h"

#include <algorithm>
#include <set>

#include <unicode/uchar.h>

#include "data/synth/everyday.h"
#include "data/text/bidi.h"
#include "data/text/look_alikes.h"

namespace crnn::data {
namespace {

bool is_ascii(char32_t c) {
  return c < 0x80;
}

bool is_ascii_word(TextView word) {
  return std::ranges::all_of(word, [](char32_t c) { return c >= U'a' && c <= U'z'; });
}

/// Groups the characters that can be a line by themselves. A look-alike of an ASCII character is
/// left out: without context, a Cyrillic `В` cannot be told from a Latin `B`.
std::vector<Text> group_lone_characters(TextView alphabet) {
  Text hidden;
  for (const Text& group : look_alike_groups(alphabet)) {
    if (std::ranges::any_of(group, is_ascii)) hidden += group;
  }
  Text digits;
  Text ascii;
  Text others;
  for (const char32_t c : alphabet) {
    if (is_mark(c) || is_invisible(c)) continue;
    if (u_isdigit(static_cast<UChar32>(c)) != 0) {
      digits += c;
    } else if (is_ascii(c)) {
      ascii += c;
    } else if (hidden.find(c) == Text::npos) {
      others += c;
    }
  }
  std::vector<Text> groups = {digits, ascii, others};
  std::erase(groups, Text());
  return groups;
}

}  // namespace

Composer::Composer(const Corpus& corpus, const FontSet& fonts, const SynthSettings& settings,
                   const TextSettings& text)
    : corpus_(corpus),
      fonts_(fonts),
      settings_(settings),
      text_(text),
      lone_characters_(group_lone_characters(corpus.alphabet())) {
  std::set<Text> ascii_words;
  for (const Text& word : corpus.words()) {
    if (word.size() >= 3 && word.size() <= 9 && is_ascii_word(word)) ascii_words.insert(word);
  }
  ascii_words_.assign(ascii_words.begin(), ascii_words.end());
}

Text Composer::compose(Random& random) const {
  // A text may lack what most kinds of line need, such as capitals or digits.
  constexpr int kTries = 5;
  if (settings_.everyday > 0 && random.chance(settings_.everyday)) {
    const double kind = random.uniform(0, 1);
    for (int i = 0; i < kTries; ++i) {
      if (Text line = normalize(everyday(kind, random), text_.normalize); is_usable(line))
        return line;
    }
  }
  return prose(random);
}

/// Picks a random word near `position`, so that a line keeps to one language if the text has
/// several.
std::size_t Composer::jump(std::size_t position, Random& random) const {
  const std::size_t count = corpus_.words().size();
  const std::size_t reach = std::min<std::size_t>(count, 400);
  return (position + count - reach / 2 + random.below(reach)) % count;
}

Text Composer::prose(Random& random) const {
  // In scripts without spaces, pieces are joined until a word has at least this many characters.
  constexpr std::size_t kShortestWord = 3;
  const std::vector<Text>& words = corpus_.words();
  const std::uint64_t count =
      settings_.min_words + random.below(settings_.max_words - settings_.min_words + 1);
  Text label;
  std::size_t position = random.below(words.size());
  for (std::uint64_t i = 0; i < count; ++i) {
    if (random.chance(settings_.boost)) position = corpus_.find_rare(random);
    const Text gap = i == 0 || corpus_.is_joined(position) ? U"" : U" ";
    Text word = words[position];
    while (word.size() < kShortestWord && position + 1 < words.size() &&
           corpus_.is_joined(position + 1)) {
      word += words[++position];
    }
    if (random.chance(settings_.invented)) {
      const Text invented = corpus_.invent(word, random);
      // An invented letter could compose with the mark after it into one outside the charset.
      if (fonts_.can_draw(invented) && normalize(invented, text_.normalize) == invented) {
        word = invented;
      }
    }
    // Adjacent letters must all be in one font, and so must a space and a combining mark after it.
    if (fonts_.can_draw(label + gap + word)) label += gap + word;
    if (label.empty()) label = words[position];
    // Mostly running text, with jumps so that a short text gives many lines.
    position = random.chance(0.5) ? (position + 1) % words.size() : jump(position, random);
  }
  return label;
}

Text Composer::plain_word(std::size_t near, Random& random) const {
  Text word = corpus_.words()[jump(near, random)];
  std::erase_if(word, [](char32_t c) { return !is_letter(c) && !is_mark(c); });
  return to_lower(word);
}

Text Composer::everyday(double kind, Random& random) const {
  if (kind < 0.3) return in_capitals(prose(random));
  if (kind < 0.36) return capitalized(prose(random));
  if (kind < 0.5) return lone_character(random);
  const std::size_t place = random.below(corpus_.words().size());
  const auto any_word = [&] { return plain_word(place, random); };
  const auto ascii_word = [&] { return ascii_words_.empty() ? U"abc" : random.pick(ascii_words_); };
  return everyday_line({any_word, ascii_word}, random);
}

Text Composer::lone_character(Random& random) const {
  return lone_characters_.empty() ? Text() : Text(1, random.pick(random.pick(lone_characters_)));
}

bool Composer::is_usable(TextView line) const {
  const auto words = std::ssize(split_words(line));
  const auto is_known = [&](char32_t c) {
    return std::ranges::binary_search(corpus_.alphabet(), c);
  };
  return words >= settings_.min_words && words <= settings_.max_words &&
         std::ranges::all_of(line, is_known) && !is_mark(line.front()) && fonts_.can_draw(line) &&
         survives_display(line, text_.direction);
}

}  // namespace crnn::data
