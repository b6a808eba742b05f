#include "ctc/decode/beam.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_map>

namespace crnn::ctc {
namespace {

constexpr int kNoLabel = 0;

double log_add(double a, double b) {
  const auto [low, high] = std::minmax(a, b);
  return low == kImpossible ? high : high + std::log1p(std::exp(low - high));
}

/// Every prefix that has been in the beam, as a tree.
class Prefixes {
 public:
  static constexpr int kEmpty = 0;

  int last_label(int prefix) const { return nodes_[prefix].label; }
  int parent(int prefix) const { return nodes_[prefix].parent; }

  int extended(int prefix, int label) {
    const auto [child, added] =
        children_.try_emplace(std::int64_t{prefix} << 32 | label, nodes_.size());
    if (added) nodes_.push_back({prefix, label});
    return child->second;
  }

  /// The last `count` labels, or all if there are fewer.
  std::vector<int> labels(int prefix, std::size_t count = SIZE_MAX) const {
    std::vector<int> result;
    for (; prefix != kEmpty && result.size() < count; prefix = parent(prefix)) {
      result.push_back(last_label(prefix));
    }
    std::ranges::reverse(result);
    return result;
  }

 private:
  struct Node {
    int parent = 0;
    int label = kNoLabel;
  };

  std::vector<Node> nodes_ = {Node()};
  std::unordered_map<std::int64_t, int> children_;
};

/// A prefix, or one that is yet to be made from `prefix` and `next_label`.
struct Entry {
  int prefix = Prefixes::kEmpty;
  int next_label = kNoLabel;
  double prior = 0;
  // Its log probability, split by how its paths end.
  double in_blank = kImpossible;
  double in_label = kImpossible;

  double all() const { return log_add(in_blank, in_label); }
};

using Beam = std::vector<Entry>;

std::vector<int> likely_labels(std::span<const float> frame, const BeamOptions& options) {
  const double floor = std::ranges::max(frame) - options.cutoff;
  std::vector<int> labels;
  for (int label = 1; label < std::ssize(frame); ++label) {
    if (frame[label] > floor) labels.push_back(label);
  }
  // An untrained network finds thousands of classes equally likely.
  const int most = std::max(options.width, 32);
  if (std::ssize(labels) > most) {
    std::ranges::nth_element(labels, labels.begin() + most, std::greater(),
                             [&](int label) { return frame[label]; });
    labels.resize(most);
  }
  return labels;
}

Beam advance(const Beam& beam, std::span<const float> frame, const std::vector<int>& labels,
             const Prefixes& prefixes, const Prior& prior) {
  Beam next;
  std::unordered_multimap<int, std::size_t> by_parent;
  for (const Entry& entry : beam) {
    if (entry.prefix != Prefixes::kEmpty)
      by_parent.emplace(prefixes.parent(entry.prefix), next.size());
    next.push_back({entry.prefix, kNoLabel, entry.prior, entry.all() + frame[0],
                    entry.in_label + frame[prefixes.last_label(entry.prefix)]});
  }
  for (const Entry& entry : beam) {
    const int last = prefixes.last_label(entry.prefix);
    const double all = entry.all();
    const auto [first_child, end] = by_parent.equal_range(entry.prefix);
    std::vector<int> context = prefixes.labels(entry.prefix, prior.memory);
    context.push_back(kNoLabel);
    for (const int label : labels) {
      const double paths = (label == last ? entry.in_blank : all) + frame[label];
      const auto child = std::find_if(first_child, end, [&](const auto& other) {
        return prefixes.last_label(next[other.second].prefix) == label;
      });
      if (child != end) {
        next[child->second].in_label = log_add(next[child->second].in_label, paths);
      } else {
        context.back() = label;
        next.push_back(
            {entry.prefix, label, entry.prior + prior.extend(context), kImpossible, paths});
      }
    }
  }
  return next;
}

double ending(const Entry& entry, const Prefixes& prefixes, const Prior& prior) {
  std::vector<int> context = prefixes.labels(entry.prefix, prior.memory);
  if (entry.next_label != kNoLabel) context.push_back(entry.next_label);
  return prior.finish(context);
}

/// The best, and also the best that may end here if none of them may: it is the way out should the
/// rest all run into dead ends.
Beam prune(const Beam& beam, std::size_t width, Prefixes& prefixes, const Prior& prior) {
  std::vector<std::pair<double, std::size_t>> heap;
  for (std::size_t i = 0; i < beam.size(); ++i) {
    const double score = beam[i].all() + beam[i].prior;
    if (score > kImpossible) heap.emplace_back(-score, i);
  }
  std::ranges::make_heap(heap, std::greater());
  Beam kept;
  for (bool can_end = false; !heap.empty() && (!can_end || kept.size() < width); heap.pop_back()) {
    std::ranges::pop_heap(heap, std::greater());
    Entry entry = beam[heap.back().second];
    can_end = can_end || ending(entry, prefixes, prior) > kImpossible;
    if (!can_end && kept.size() >= width) continue;
    if (entry.next_label != kNoLabel)
      entry.prefix = prefixes.extended(entry.prefix, entry.next_label);
    entry.next_label = kNoLabel;
    kept.push_back(entry);
  }
  return kept;
}

}  // namespace

std::vector<Hypothesis> beam_search(const Frames& frames, const BeamOptions& options,
                                    const Prior& prior) {
  Prefixes prefixes;
  Beam beam = {{.in_blank = 0}};
  for (int t = 0; t < frames.size(); ++t) {
    beam = prune(advance(beam, frames[t], likely_labels(frames[t], options), prefixes, prior),
                 options.width, prefixes, prior);
  }
  std::vector<Hypothesis> hypotheses;
  for (const Entry& entry : beam) {
    const double score = entry.all() + entry.prior + ending(entry, prefixes, prior);
    if (score > kImpossible)
      hypotheses.push_back({prefixes.labels(entry.prefix), entry.all(), score});
  }
  std::ranges::stable_sort(hypotheses, std::greater(), &Hypothesis::score);
  if (hypotheses.empty()) hypotheses.push_back({{}, kImpossible, kImpossible});  // From NaN frames.
  return hypotheses;
}

}  // namespace crnn::ctc
