#include "ctc/decode/align.h"

#include <cmath>
#include <cstdint>

namespace crnn::ctc {

std::vector<Emission> align(const Frames& frames, std::span<const int> labels) {
  if (labels.empty()) return {};
  // Even states are blanks, and odd ones the labels.
  const int states = 2 * static_cast<int>(labels.size()) + 1;
  const auto class_of = [&](int state) { return state % 2 == 0 ? 0 : labels[state / 2]; };
  std::vector<std::vector<std::uint8_t>> advanced(frames.size());  // [frames, states]
  std::vector<double> best(states, kImpossible);
  best[0] = 0;
  for (int t = 0; t < frames.size(); ++t) {
    advanced[t].resize(states);
    for (int state = states - 1; state >= 0; --state) {
      const int reach =
          state >= 2 && class_of(state) != class_of(state - 2) ? 2 : std::min(state, 1);
      std::uint8_t& step = advanced[t][state];
      for (int other = 1; other <= reach; ++other) {
        if (best[state - other] > best[state - step]) step = other;
      }
      best[state] = best[state - step] + frames[t][class_of(state)];
    }
  }

  std::vector<int> classes(frames.size());
  std::vector<float> probabilities(frames.size());
  int state = best[states - 1] > best[states - 2] ? states - 1 : states - 2;
  for (int t = frames.size() - 1; t >= 0; --t) {
    classes[t] = class_of(state);
    probabilities[t] = std::exp(frames[t][classes[t]]);
    state -= advanced[t][state];
  }
  return collapse(classes, probabilities);
}

}  // namespace crnn::ctc
