#pragma once

#include <map>
#include <optional>
#include <vector>

#include "data/text/unicode.h"

namespace crnn::data {

/// The groups of two or more of `characters` that Unicode lists as confusable. Groups entirely
/// within ASCII, such as `l1I`, are in almost every charset and are left out.
std::vector<Text> look_alike_groups(TextView characters);

/// Finds the character of `known` that looks the same as `c`, or else is `c` with fewer accents, or
/// else is `c` in the other case.
std::optional<char32_t> nearest_relative(char32_t c, TextView known);

/// Finds letters typed on the wrong keyboard layout, such as a Latin `o` in a Cyrillic word.
class StrayLetterFinder {
 public:
  struct Stray {
    char32_t typed;
    char32_t homoglyph;  ///< Its homoglyph in the script of the rest of the word.
  };

  StrayLetterFinder();

  /// A word may mix scripts on purpose, so letters are stray only if all the word's letters of
  /// their script have a homoglyph in the other script.
  std::vector<Stray> find(TextView word) const;

 private:
  std::vector<Stray> find_in_run(TextView letters) const;

  // Keyed by a letter and the homoglyph's script.
  std::map<std::pair<char32_t, int>, char32_t> homoglyphs_;
};

}  // namespace crnn::data
