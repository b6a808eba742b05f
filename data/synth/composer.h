#pragma once

#include "data/synth/corpus.h"
#include "data/synth/fonts.h"
#include "data/synth/synth_settings.h"

namespace crnn::data {

/// Composes the text of rendered lines. The text has only the corpus's characters, and the fonts
/// can draw it. The constructor's arguments must outlive the Composer.
class Composer {
 public:
  Composer(const Corpus& corpus, const FontSet& fonts, const SynthSettings& settings,
           const TextSettings& text);

  /// Returns a line's text, which is never empty.
  Text compose(Random& random) const;

 private:
  Text prose(Random& random) const;
  /// `kind`, from 0 to 1, selects capitals, title case, a lone character or an `everyday_line`.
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
  /// The characters that can be a line by themselves, in up to three groups: digits, other ASCII
  /// characters, and the remaining ones that look like no ASCII character.
  std::vector<Text> lone_characters_;
};

}  // namespace crnn::data
