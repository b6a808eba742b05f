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

  /// Whether the last of `labels` may follow the others.
  bool can_extend(std::span<const int> labels) const {
    if (!is_letter_[labels.back()]) return can_finish(labels.first(labels.size() - 1));
    const std::vector<int> start = last_word(labels);
    const auto next = std::ranges::lower_bound(words_, start);
    return next != words_.end() && std::ranges::mismatch(start, *next).in1 == start.end();
  }

  bool can_finish(std::span<const int> labels) const {
    const std::vector<int> word = last_word(labels);
    return word.empty() || std::ranges::binary_search(words_, word);
  }

 private:
  std::vector<int> last_word(std::span<const int> labels) const {
    auto first = labels.end();
    while (first != labels.begin() && is_letter_[first[-1]]) --first;
    return {first, labels.end()};
  }

  std::vector<std::vector<int>> words_;
  std::vector<bool> is_letter_;
};

}  // namespace crnn::ctc
