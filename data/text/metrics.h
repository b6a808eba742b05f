#pragma once

#include <cstddef>

#include "data/text/unicode.h"

namespace crnn::data {

/// Error rates over a set of lines, as fractions. Labels must not be empty.
class Scores {
 public:
  void add(TextView label, TextView prediction);

  std::size_t samples() const { return samples_; }
  /// Total edit distance over total label length, in code points.
  double cer() const { return ratio(character_errors_, characters_); }
  /// The word error rate: like `cer`, in words.
  double wer() const { return ratio(word_errors_, words_); }
  /// The fraction of lines without an error.
  double accuracy() const { return ratio(exact_, samples_); }
  /// EasyOCR's norm_ED: the mean of 1 - distance / the longer of label and prediction.
  double norm_ed() const { return similarity_ / static_cast<double>(samples_); }

 private:
  static double ratio(std::size_t a, std::size_t b) {
    return static_cast<double>(a) / static_cast<double>(b);
  }

  std::size_t samples_ = 0;
  std::size_t exact_ = 0;
  std::size_t characters_ = 0;
  std::size_t character_errors_ = 0;
  std::size_t words_ = 0;
  std::size_t word_errors_ = 0;
  double similarity_ = 0;
};

}  // namespace crnn::data
