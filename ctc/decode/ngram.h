#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace crnn::ctc {

/// A back-off model of the next character.
struct NgramModel {
  // Past the last code point.
  static constexpr char32_t kLineStart = 0x110000;
  static constexpr char32_t kLineEnd = 0x110001;
  static constexpr char32_t kUnknown = 0x110002;

  /// In natural logarithms.
  struct Entry {
    float probability = 0;  ///< Of the last character, after the others.
    float backoff = 0;      ///< Added where the model lacks a longer entry that starts like this.
  };

  std::size_t order = 1;
  std::unordered_map<std::u32string, Entry> entries;  ///< It must hold kUnknown.

  /// Of the last character of `text`, after the others.
  double log_probability(std::u32string_view text) const;
};

/// Interpolated Kneser-Ney smoothing, with one discount for each length.
NgramModel estimate_ngrams(std::span<const std::u32string> lines, std::size_t order);

}  // namespace crnn::ctc
