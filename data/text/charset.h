#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "data/text/unicode.h"

namespace crnn::data {

/// The characters that a model can read. Class 0 is the CTC blank, and character i is class i + 1.
///
/// The order is kept as given, duplicates included: some of EasyOCR's models have them, and there
/// the last copy is the row that was trained.
class Charset {
 public:
  static constexpr int kBlank = 0;

  Charset() = default;
  explicit Charset(Text characters);

  const Text& characters() const { return characters_; }
  /// The number of classes, blank included.
  int classes() const { return static_cast<int>(characters_.size()) + 1; }
  std::optional<int> class_of(char32_t c) const;
  bool contains(char32_t c) const { return class_of_.contains(c); }

  /// Every character of `text` must be in the charset.
  std::vector<int> encode(TextView text) const;
  Text decode(std::span<const int> classes) const;

  bool operator==(const Charset& other) const { return characters_ == other.characters_; }

 private:
  Text characters_;
  std::unordered_map<char32_t, int> class_of_;
};

/// Appends to `first` each character of `second` that it lacks, once.
Text merge_characters(Text first, TextView second);

}  // namespace crnn::data
