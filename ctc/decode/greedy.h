#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace crnn::ctc {

/// A label, and the run of frames that gives it.
struct Emission {
  int label = 0;
  float confidence = 0;  ///< Its highest probability in the run.
  int first_frame = 0;
  int last_frame = 0;
};

/// Collapses a path: merges repeats, then drops the blank, class 0. The inputs hold each frame's
/// class and its probability. For greedy decoding only those need leave the device.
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

}  // namespace crnn::ctc
