#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "data/system/log.h"
#include "data/system/random.h"
#include "data/text/text_settings.h"

namespace crnn::data {

/// The words that rendered lines are made of. In scripts without spaces, they are the pieces
/// between which a line may break.
class Corpus {
 public:
  /// Reads the words of text files, and of the labels in folders, in the model's form. Throws
  /// InputError if there are none.
  Corpus(const std::vector<std::string>& paths, const TextSettings& settings,
         const std::string& encoding, const Log& log);
  /// Takes the words of `texts`, which are already in the model's form and are not all empty.
  Corpus(std::string name, const std::vector<Text>& texts);

  const std::string& name() const { return name_; }
  const std::vector<Text>& words() const { return words_; }
  /// Whether the word at `position` follows the one before with no space.
  bool is_joined(std::size_t position) const { return joined_[position]; }
  bool has_spaces() const { return alphabet_.find(U' ') != Text::npos; }
  /// Every character of the words, and the space unless all are joined, in code-point order.
  const Text& alphabet() const { return alphabet_; }

  /// Keeps the words that are `usable`, and warns of the rest. The warning names the first
  /// character at fault, followed by `is_wrong`. Throws InputError with `remedy` if no word is
  /// left.
  void keep_words(const std::function<bool(TextView)>& usable, const std::string& is_wrong,
                  const std::string& remedy, const Log& log);

  /// Picks a character of the alphabet uniformly, and returns the position of a random word that
  /// has it. This oversamples rare characters.
  std::size_t find_rare(Random& random) const;

  /// `word` with each letter, vowel sign and digit replaced by a random one of its script, case and
  /// role. That keeps a network from learning a short text by heart.
  Text invent(Text word, Random& random) const;

 private:
  void add_words(TextView text);
  void index_characters();

  std::string name_;
  std::vector<Text> words_;
  std::vector<bool> joined_;
  Text alphabet_;
  std::unordered_map<int, Text> characters_by_kind_;
  std::vector<std::vector<std::uint32_t>> words_by_character_;
};

}  // namespace crnn::data
