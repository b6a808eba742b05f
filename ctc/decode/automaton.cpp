#include "ctc/decode/automaton.h"

#include <algorithm>

namespace crnn::ctc {
namespace {

/// The best path so far that ends in some way.
struct Token {
  double score = kImpossible;
  int label = 0;     ///< That of its last frame.
  int history = -1;  ///< The labels before that one.
};

/// The two best of some tokens that have different labels. A repeated label needs a blank before
/// it, so the best one cannot be followed by every label.
struct BestTwo {
  Token first;
  Token second;

  void offer(const Token& token) {
    if (token.score > first.score) {
      if (token.label != first.label) second = first;
      first = token;
    } else if (token.score > second.score && token.label != first.label) {
      second = token;
    }
  }
  const Token& before(int label) const { return first.label == label ? second : first; }
};

class Viterbi {
 public:
  explicit Viterbi(const Automaton& automaton) : states_(automaton.states), exits_(states_.size()) {
    for (const Automaton::State& state : states_) {
      std::vector<Token>& tokens = tokens_.emplace_back();
      for (const int label : state.labels) tokens.push_back({.label = label});
    }
    exits_[0].first.score = 0;
  }

  void advance(std::span<const float> frame) {
    std::vector<BestTwo> next(states_.size());
    for (std::size_t i = 0; i < states_.size(); ++i) {
      BestTwo entries;
      for (const int from : states_[i].predecessors) {
        entries.offer(exits_[from].first);
        entries.offer(exits_[from].second);
      }
      next[i].offer({exits_[i].first.score + frame[0], 0, exits_[i].first.history});
      for (Token& token : tokens_[i]) {
        if (const Token& entry = entries.before(token.label); entry.score > token.score)
          token = {entry.score, token.label, entry.history};
        token.score += frame[token.label];
        next[i].offer(token);
      }
      for (Token* exit : {&next[i].first, &next[i].second}) {
        if (exit->label == 0) continue;
        histories_.emplace_back(exit->history, exit->label);
        exit->history = static_cast<int>(histories_.size()) - 1;
      }
    }
    exits_ = std::move(next);
  }

  std::optional<std::vector<int>> labels() const {
    BestTwo ends;
    for (std::size_t i = 0; i < states_.size(); ++i) {
      if (states_[i].is_final) ends.offer(exits_[i].first);
    }
    if (ends.first.score == kImpossible) return std::nullopt;
    std::vector<int> labels;
    for (int i = ends.first.history; i >= 0; i = histories_[i].first)
      labels.push_back(histories_[i].second);
    std::ranges::reverse(labels);
    return labels;
  }

 private:
  const std::vector<Automaton::State>& states_;
  std::vector<std::vector<Token>> tokens_;  ///< For each state, one for each of its labels.
  /// For each state, its best tokens, the blank's included. Their histories have their own labels.
  std::vector<BestTwo> exits_;
  std::vector<std::pair<int, int>> histories_;  ///< An earlier history, and one more label.
};

}  // namespace

std::optional<std::vector<int>> best_match(const Frames& frames, const Automaton& automaton) {
  Viterbi search(automaton);
  for (int t = 0; t < frames.size(); ++t) search.advance(frames[t]);
  return search.labels();
}

}  // namespace crnn::ctc
