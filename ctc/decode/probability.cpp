#include "ctc/decode/probability.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace crnn::ctc {

double probability(const Frames& frames, std::span<const int> labels) {
  // A prefix's probability only falls, so one below this adds nothing that a float could show.
  constexpr double kNegligible = 1e-60;
  // Even states are blanks, and odd ones the labels.
  const int states = 2 * static_cast<int>(labels.size()) + 1;
  const auto class_of = [&](int state) { return state % 2 == 0 ? 0 : labels[state / 2]; };
  std::vector<double> alpha(states);
  alpha[0] = 1;
  int first = 0;  // All states outside [first, last] are 0.
  int last = 0;
  for (int t = 0; t < frames.size(); ++t) {
    last = std::min(last + 2, states - 1);
    for (int state = last; state >= first; --state) {
      double sum = alpha[state] + (state >= 1 ? alpha[state - 1] : 0);
      if (state >= 2 && class_of(state) != class_of(state - 2)) sum += alpha[state - 2];
      alpha[state] = sum * std::exp(static_cast<double>(frames[t][class_of(state)]));
    }
    while (first <= last && !(alpha[first] >= kNegligible)) alpha[first++] = 0;
    while (last >= first && !(alpha[last] >= kNegligible)) alpha[last--] = 0;
    if (first > last) return 0;
  }
  const double total = alpha[states - 1] + (states > 1 ? alpha[states - 2] : 0);
  return std::isnan(total) ? 0 : std::min(total, 1.0);
}

}  // namespace crnn::ctc
