#include "ctc/decode/align.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace crnn::ctc {

std::vector<Emission> align(const Frames& frames, std::span<const int> labels) {
  // Only this many states around the likeliest are followed, which keeps a long line's cost linear.
  constexpr int kBand = 512;
  if (labels.empty()) return {};
  // Even states are blanks, and odd ones the labels.
  const int states = 2 * static_cast<int>(labels.size()) + 1;
  const auto class_of = [&](int state) { return state % 2 == 0 ? 0 : labels[state / 2]; };
  const auto can_skip_to = [&](int state) {
    return state >= 2 && class_of(state) != class_of(state - 2);
  };
  std::vector<int> frames_to_end(states);
  for (int state = states - 3; state >= 0; --state) {
    frames_to_end[state] = 1 + frames_to_end[state + (can_skip_to(state + 2) ? 2 : 1)];
  }

  const int band = std::min(kBand, states);
  std::vector<int> firsts(frames.size());
  std::vector<std::uint8_t> advanced(std::size_t{1} * frames.size() * band);  // [frames, band]
  const auto advance_at = [&](int t, int state) -> std::uint8_t& {
    return advanced[std::size_t{1} * t * band + state - firsts[t]];
  };
  std::vector<double> best(states, kImpossible);
  best[0] = 0;
  for (int t = 0, first = 0; t < frames.size(); ++t) {
    const auto peak = std::max_element(best.begin() + first, best.begin() + first + band);
    const int before = first;
    first = firsts[t] =
        std::clamp(static_cast<int>(peak - best.begin()) - band / 2, first, states - band);
    for (int state = first + band - 1; state >= first; --state) {
      const int reach = can_skip_to(state) ? 2 : std::min(state, 1);
      std::uint8_t& step = advance_at(t, state);
      for (int other = 1; other <= reach; ++other) {
        if (best[state - other] > best[state - step]) step = other;
      }
      const bool in_time = t + frames_to_end[state] < frames.size();
      best[state] = in_time ? best[state - step] + frames[t][class_of(state)] : kImpossible;
    }
    std::fill(best.begin() + before, best.begin() + first, kImpossible);
  }

  std::vector<int> classes(frames.size());
  std::vector<float> probabilities(frames.size());
  int state = best[states - 1] > best[states - 2] ? states - 1 : states - 2;
  for (int t = frames.size() - 1; t >= 0; --t) {
    state =
        std::clamp(state, firsts[t], firsts[t] + band - 1);  // It leaves only an impossible path.
    classes[t] = class_of(state);
    probabilities[t] = std::exp(frames[t][classes[t]]);
    state -= advance_at(t, state);
  }
  return collapse(classes, probabilities);
}

}  // namespace crnn::ctc
