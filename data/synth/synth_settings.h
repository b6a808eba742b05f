#pragma once

#include <optional>
#include <string>
#include <vector>

namespace crnn::data {

struct SynthSettings {
  std::vector<std::string> text;   ///< Files of running text or word lists.
  std::vector<std::string> fonts;  ///< Files, folders or installed families. Empty: all installed.
  std::optional<int> lines;        ///< Unset: endless, where that is possible.
  /// How many times endless training uses each line. If unset, it depends on the device.
  std::optional<int> reuse;
  int min_words = 1;
  int max_words = 4;
  double invented = 0.3;   ///< The fraction of words whose letters and digits are random.
  double boost = 0.2;      ///< The fraction of words that are chosen for a rare character.
  double everyday = 0.2;   ///< The fraction of lines that are not prose: capitals, prices, codes.
  double handwritten = 0;  ///< The fraction of lines that are redrawn as with a pen.
  double damage = 1;       ///< The strength of print and scan damage; 0 is none.
  double favour = 0.5;     ///< The fraction of lines in the fonts most like the real lines.
};

}  // namespace crnn::data
