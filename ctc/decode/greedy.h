#pragma once

#include <span>
#include <vector>

namespace crnn::ctc {

struct Decoded {
  std::vector<int> labels;
  std::vector<float> confidences;  ///< Of each label: its highest probability in its run of frames.
  /// Of the line: that of its weakest label, or with no label, of its weakest blank.
  float confidence = 1;
};

/// Collapses the best path: merges repeats, then drops blanks. The inputs hold each frame's most
/// likely class and its probability, so that only those need leave the device.
inline Decoded decode_greedy(std::span<const int> classes, std::span<const float> probabilities,
                             int blank = 0) {
  Decoded decoded;
  for (std::size_t t = 0; t < classes.size(); ++t) {
    if (classes[t] == blank) continue;
    if (t == 0 || classes[t] != classes[t - 1]) {
      decoded.labels.push_back(classes[t]);
      decoded.confidences.push_back(probabilities[t]);
    } else if (probabilities[t] > decoded.confidences.back()) {
      decoded.confidences.back() = probabilities[t];
    }
  }
  for (const float p : decoded.labels.empty() ? probabilities : std::span(decoded.confidences)) {
    // Written so that a NaN gives no confidence at all.
    if (!(p >= decoded.confidence)) decoded.confidence = p >= 0 ? p : 0;
  }
  return decoded;
}

}  // namespace crnn::ctc
