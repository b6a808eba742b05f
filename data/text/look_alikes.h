#pragma once

#include <map>
#include <optional>
#include <vector>

#include "data/text/unicode.h"

namespace crnn::data {

/// The groups of two or more of `characters` that Unicode lists as confusable. Groups within ASCII,
/// such as `l1I`, are no news and are left out.
std::vector<Text> look_alike_groups(TextView characters);

/// The one of `known` that looks the same as `c`, or else is `c` with fewer accents, or in the
/// other case.
std::optional<char32_t> nearest_relative(char32_t c, TextView known);

/// Finds letters typed on the wrong keyboard layout, such as a Latin `o` in a Cyrillic word.
class StrayLetterFinder {
 public:
  struct Stray {
    char32_t typed;
    char32_t twin;  ///< The same shape in the script of the rest of the word.
  };

  StrayLetterFinder();

  /// A word may mix scripts on purpose, so letters are stray only if all those of their script
  /// have a twin.
  std::vector<Stray> find(TextView word) const;

 private:
  std::vector<Stray> find_in_run(TextView letters) const;

  std::map<std::pair<char32_t, int>, char32_t> twins_;  // By letter and the twin's script.
};

}  // namespace crnn::data
