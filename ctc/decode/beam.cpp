#include "ctc/decode/beam.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

namespace crnn::ctc {
namespace {

double log_add(double a, double b) {
  const auto [low, high] = std::minmax(a, b);
  return low == kImpossible ? high : high + std::log1p(std::exp(low - high));
}

/// Every prefix that was tried, as a tree, so that the prior is asked about each only once.
class Prefixes {
 public:
  static constexpr int kEmpty = 0;

  explicit Prefixes(const Prior& prior) : prior_(prior) {}

  int last_label(int prefix) const { return nodes_[prefix].label; }
  int parent(int prefix) const { return nodes_[prefix].parent; }
  double prior(int prefix) const { return nodes_[prefix].prior; }

  int extended(int prefix, int label) {
    const auto [child, added] = children_.try_emplace({prefix, label}, nodes_.size());
    if (added) {
      nodes_.push_back({prefix, label, prior(prefix)});
      nodes_.back().prior += prior_.extend(labels(child->second));
    }
    return child->second;
  }

  double ending(int prefix) {
    std::optional<double>& score = nodes_[prefix].ending;
    if (!score) score = prior_.finish(labels(prefix));
    return *score;
  }

  std::vector<int> labels(int prefix) const {
    std::vector<int> result;
    for (; prefix != kEmpty; prefix = parent(prefix)) result.push_back(last_label(prefix));
    std::ranges::reverse(result);
    return result;
  }

 private:
  struct Node {
    int parent = 0;
    int label = 0;
    double prior = 0;
    std::optional<double> ending = {};
  };

  const Prior& prior_;
  std::vector<Node> nodes_ = {Node()};
  std::map<std::pair<int, int>, int> children_;
};

/// A prefix's log probability, split by how its paths end.
struct Paths {
  double in_blank = kImpossible;
  double in_label = kImpossible;

  double all() const { return log_add(in_blank, in_label); }
};
using Beam = std::map<int, Paths>;  // By prefix.

std::vector<int> likely_labels(std::span<const float> frame, const BeamOptions& options) {
  const double floor = std::ranges::max(frame) - options.cutoff;
  std::vector<int> labels;
  for (int label = 1; label < std::ssize(frame); ++label) {
    if (frame[label] > floor) labels.push_back(label);
  }
  // An untrained network finds thousands of classes equally likely.
  const std::size_t most = std::max(options.width, 32);
  if (labels.size() > most) {
    std::ranges::nth_element(labels, labels.begin() + most, std::greater(),
                             [&](int label) { return frame[label]; });
    labels.resize(most);
  }
  return labels;
}

Beam advance(const Beam& beam, std::span<const float> frame, const std::vector<int>& labels,
             Prefixes& prefixes) {
  Beam next;
  for (const auto& [prefix, paths] : beam) {
    const int last = prefixes.last_label(prefix);
    const double all = paths.all();
    Paths& same = next[prefix];
    same.in_blank = all + frame[0];
    same.in_label = log_add(same.in_label, paths.in_label + frame[last]);
    for (const int label : labels) {
      double& longer = next[prefixes.extended(prefix, label)].in_label;
      longer = log_add(longer, (label == last ? paths.in_blank : all) + frame[label]);
    }
  }
  return next;
}

/// The best, and also the best that may end here if none of them may: it is the way out should the
/// rest all run into dead ends.
Beam prune(const Beam& beam, std::size_t width, Prefixes& prefixes) {
  std::vector<std::pair<double, int>> ranked;
  for (const auto& [prefix, paths] : beam) {
    const double score = paths.all() + prefixes.prior(prefix);
    if (score > kImpossible) ranked.emplace_back(-score, prefix);
  }
  std::ranges::sort(ranked);
  Beam kept;
  bool can_end = false;
  for (const auto& [cost, prefix] : ranked) {
    if (can_end && kept.size() >= width) break;
    can_end = can_end || prefixes.ending(prefix) > kImpossible;
    if (can_end || kept.size() < width) kept[prefix] = beam.at(prefix);
  }
  return kept;
}

}  // namespace

std::vector<Hypothesis> beam_search(const Frames& frames, const BeamOptions& options,
                                    const Prior& prior) {
  Prefixes prefixes(prior);
  Beam beam = {{Prefixes::kEmpty, {.in_blank = 0}}};
  for (int t = 0; t < frames.size(); ++t) {
    beam = prune(advance(beam, frames[t], likely_labels(frames[t], options), prefixes),
                 options.width, prefixes);
  }
  std::vector<Hypothesis> hypotheses;
  for (const auto& [prefix, paths] : beam) {
    const double score = paths.all() + prefixes.prior(prefix) + prefixes.ending(prefix);
    if (score > kImpossible) hypotheses.push_back({prefixes.labels(prefix), paths.all(), score});
  }
  std::ranges::stable_sort(hypotheses, std::greater(), &Hypothesis::score);
  if (hypotheses.empty()) hypotheses.push_back({{}, kImpossible, kImpossible});  // From NaN frames.
  return hypotheses;
}

}  // namespace crnn::ctc
