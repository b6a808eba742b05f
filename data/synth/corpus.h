#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "data/random.h"
#include "data/text/text_settings.h"

namespace crnn {

/// The words that rendered lines are made of.
class Corpus {
 public:
  /// Reads the files' words, in the model's form. Throws InputError if there are none.
  Corpus(const std::vector<std::string>& files, const TextSettings& settings);

  const std::vector<Text>& words() const { return words_; }
  /// Every character of the words, and the space, in code-point order.
  const Text& alphabet() const { return alphabet_; }

  /// Keeps the words whose every character passes, and warns of the rest, saying that the character
  /// `is_wrong`. Throws InputError with `remedy` if no word is left.
  void keep_words(const std::function<bool(TextView)>& usable, const std::string& is_wrong,
                  const std::string& remedy);

  /// `word` with each letter and digit replaced by a random one of its script and case. That shows
  /// rare letters often, and keeps a network from learning a short text by heart.
  Text invent(Text word, Random& random) const;

 private:
  void index_characters();

  std::string name_;
  std::vector<Text> words_;
  Text alphabet_;
  std::unordered_map<int, Text> characters_by_kind_;
};

}  // namespace crnn
