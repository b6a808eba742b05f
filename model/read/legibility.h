#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace crnn::model {

/// Tells from a model's confidence whether it plainly cannot read some lines, as in a script or a
/// hand that it never saw.
class Legibility {
 public:
  /// `confidence` is that of the whole line.
  void add(std::size_t characters, double confidence) {
    if (characters == 0) return;
    characters_ += static_cast<double>(characters);
    // A few blots must not outweigh a page of good lines.
    constexpr double kLeastPerCharacter = 0.3;
    sum_ += static_cast<double>(characters) *
            std::max(kLeastPerCharacter, std::pow(confidence, 1 / static_cast<double>(characters)));
  }

  bool is_poor() const {
    constexpr double kFewestCharacters = 40;
    constexpr double kLeastPerCharacter = 0.75;
    return characters_ >= kFewestCharacters && sum_ < kLeastPerCharacter * characters_;
  }

 private:
  double characters_ = 0;
  double sum_ = 0;
};

inline constexpr const char* kIllegibleAdvice =
    "the model is unsure of most characters, so it probably cannot read this script or hand\n"
    "  type a few dozen lines in crnn review, and train on them there";

}  // namespace crnn::model
