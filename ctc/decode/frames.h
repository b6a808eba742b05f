#pragma once

#include <limits>
#include <span>

namespace crnn::ctc {

inline constexpr double kImpossible = -std::numeric_limits<double>::infinity();

/// One line's natural-log probabilities. Class 0 is the blank.
struct Frames {
  std::span<const float> values;  ///< [frames, classes]
  int classes = 1;

  int size() const { return static_cast<int>(values.size()) / classes; }
  std::span<const float> operator[](int frame) const {
    return values.subspan(std::size_t{1} * frame * classes, classes);
  }
};

}  // namespace crnn::ctc
