#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "ctc/decode/frames.h"

namespace crnn::ctc {

/// A label, and the run of frames that gives it.
struct Emission {
  int label = 0;
  float confidence = 0;  ///< Its highest probability in the run.
  int first_frame = 0;
  int last_frame = 0;
};

/// Collapses a path: merges repeats, then drops the blank, class 0. The inputs hold each frame's
/// class and its probability.
inline std::vector<Emission> collapse(std::span<const int> classes,
                                      std::span<const float> probabilities) {
  std::vector<Emission> emissions;
  for (int t = 0; t < std::ssize(classes); ++t) {
    if (classes[t] == 0) continue;
    if (t == 0 || classes[t] != classes[t - 1]) emissions.push_back({classes[t], 0, t, t});
    // In this order of arguments a NaN gives no confidence at all.
    emissions.back().confidence = std::max(emissions.back().confidence, probabilities[t]);
    emissions.back().last_frame = t;
  }
  return emissions;
}

/// Takes each frame's likeliest class.
inline std::vector<Emission> greedy_search(const Frames& frames) {
  std::vector<int> classes(frames.size());
  std::vector<float> probabilities(frames.size());
  for (int t = 0; t < frames.size(); ++t) {
    const std::span<const float> frame = frames[t];
    const auto best = std::ranges::max_element(frame);
    classes[t] = static_cast<int>(best - frame.begin());
    probabilities[t] = std::exp(*best);
  }
  return collapse(classes, probabilities);
}

}  // namespace crnn::ctc
