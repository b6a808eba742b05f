#pragma once

#include <algorithm>
#include <vector>

#include "ctc/decode/beam.h"

namespace crnn::ctc {

/// Allows the lines in which every run of letters is a listed word.
class WordList {
 public:
  /// `is_letter` is [classes]. Each word is letters alone.
  WordList(std::vector<std::vector<int>> words, std::vector<bool> is_letter)
      : words_(std::move(words)), is_letter_(std::move(is_letter)) {
    std::ranges::sort(words_);
  }

  std::size_t longest() const {
    return words_.empty() ? 0
                          : std::ranges::max_element(words_, {}, &std::vector<int>::size)->size();
  }

  /// Whether the last of `labels` may follow the others.
  bool can_extend(std::span<const int> labels) const {
    if (!is_letter_[labels.back()]) return can_finish(labels.first(labels.size() - 1));
    const std::span<const int> start = last_word(labels);
    const auto next = std::lower_bound(words_.begin(), words_.end(), start, precedes);
    return next != words_.end() && std::ranges::mismatch(start, *next).in1 == start.end();
  }

  bool can_finish(std::span<const int> labels) const {
    const std::span<const int> word = last_word(labels);
    return word.empty() || std::binary_search(words_.begin(), words_.end(), word, precedes);
  }

 private:
  static bool precedes(std::span<const int> a, std::span<const int> b) {
    return std::ranges::lexicographical_compare(a, b);
  }

  std::span<const int> last_word(std::span<const int> labels) const {
    auto first = labels.end();
    while (first != labels.begin() && is_letter_[first[-1]]) --first;
    return {first, labels.end()};
  }

  std::vector<std::vector<int>> words_;
  std::vector<bool> is_letter_;
};

}  // namespace crnn::ctc
