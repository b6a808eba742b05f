#pragma once

#include <optional>
#include <vector>

#include "ctc/decode/frames.h"

namespace crnn::ctc {

/// A set of texts, as a position automaton: each state stands for one character of a pattern, and
/// is entered by one of its `labels`. State 0 is the start, and has none.
struct Automaton {
  struct State {
    std::vector<int> labels;
    std::vector<int> predecessors;
    bool is_final = false;
  };
  std::vector<State> states;
};

/// The labels of the likeliest path that spells a text of the set. Nothing if no path does.
std::optional<std::vector<int>> best_match(const Frames& frames, const Automaton& automaton);

}  // namespace crnn::ctc
