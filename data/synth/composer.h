#pragma once

#include "data/synth/corpus.h"
#include "data/synth/fonts.h"
#include "data/synth/synth_settings.h"

namespace crnn::data {

/// Writes the text of rendered lines. It has only the corpus's characters, and the fonts can draw
/// it. Its arguments must outlive it.
class Composer {
 public:
  Composer(const Corpus& corpus, const FontSet& fonts, const SynthSettings& settings,
           const TextSettings& text);

  /// Never empty.
  Text compose(Random& random) const;

 private:
  Text prose(Random& random) const;
  /// `kind` is from 0 to 1.
  Text everyday(double kind, Random& random) const;
  Text lone_character(Random& random) const;
  Text plain_word(std::size_t near, Random& random) const;
  std::size_t jump(std::size_t position, Random& random) const;
  bool is_usable(TextView line) const;

  const Corpus& corpus_;
  const FontSet& fonts_;
  const SynthSettings& settings_;
  const TextSettings& text_;
  std::vector<Text> ascii_words_;
  /// Those that can stand alone: digits, ASCII's others, and those that no ASCII one looks like.
  std::vector<Text> lone_characters_;
};

}  // namespace crnn::data
