#include "ctc/decode/single_edits.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace crnn::ctc {
namespace {

using Row = std::vector<double>;

/// Keeps products clear of the denormal numbers, which are slow, and turns NaN into 0.
double flushed(double probability) {
  return probability >= 1e-100 ? probability : 0;
}

/// Each class's probability in every frame, worked out when it is first needed.
class Emissions {
 public:
  explicit Emissions(const Frames& frames) : frames_(frames) {}

  const Row& operator[](int label) {
    Row& row = rows_[label];
    for (int t = static_cast<int>(row.size()); t < frames_.size(); ++t)
      row.push_back(flushed(std::exp(static_cast<double>(frames_[t][label]))));
    return row;
  }

 private:
  Frames frames_;
  std::map<int, Row> rows_;
};

/// The probability of a part of the labels at each border between frames, by whether the frame
/// that touches the border is a blank or the part's outermost label.
struct Part {
  Row blank;
  Row label;
  int outermost = 0;

  /// The paths that class `next` may adjoin. Two equal labels need a blank between them.
  double adjoining(int next, std::size_t t) const {
    return blank[t] + (next == outermost ? 0 : label[t]);
  }
};

/// Element `i` is the first `i` labels, in the frames before each border.
std::vector<Part> prefixes_of(std::span<const int> labels, Emissions& emissions) {
  const Row& blank = emissions[0];
  const Row zeros(blank.size() + 1);
  std::vector<Part> parts(labels.size() + 1, {zeros, zeros});
  parts[0].blank[0] = 1;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Part& part = parts[i];
    if (i > 0) part.outermost = labels[i - 1];
    const Row& own = emissions[part.outermost];
    for (std::size_t t = 0; t < blank.size(); ++t) {
      part.blank[t + 1] = flushed((part.blank[t] + part.label[t]) * blank[t]);
      if (i == 0) continue;
      part.label[t + 1] =
          flushed((part.label[t] + parts[i - 1].adjoining(part.outermost, t)) * own[t]);
    }
  }
  return parts;
}

/// Element `i` is the labels from `i` on, in the frames after each border.
std::vector<Part> suffixes_of(std::span<const int> labels, Emissions& emissions) {
  const Row& blank = emissions[0];
  const Row zeros(blank.size() + 1);
  std::vector<Part> parts(labels.size() + 1, {zeros, zeros});
  parts.back().blank.back() = 1;
  for (std::size_t i = parts.size(); i-- > 0;) {
    Part& part = parts[i];
    if (i < labels.size()) part.outermost = labels[i];
    const Row& own = emissions[part.outermost];
    for (std::size_t t = blank.size(); t-- > 0;) {
      part.blank[t] = flushed((part.blank[t + 1] + part.label[t + 1]) * blank[t]);
      if (i == labels.size()) continue;
      part.label[t] =
          flushed((part.label[t + 1] + parts[i + 1].adjoining(part.outermost, t + 1)) * own[t]);
    }
  }
  return parts;
}

double joined(const Part& prefix, const Part& suffix) {
  if (prefix.outermost == 0) return suffix.blank[0] + suffix.label[0];
  double sum = 0;
  for (std::size_t t = 0; t < prefix.label.size(); ++t)
    sum += prefix.label[t] * suffix.adjoining(prefix.outermost, t);
  return sum;
}

double joined_by(int label, const Row& emitted, const Part& prefix, const Part& suffix) {
  double sum = 0;
  double run = 0;  // The prefix, and then `label` up to this frame.
  for (std::size_t t = 0; t < emitted.size(); ++t) {
    run = flushed((run + prefix.adjoining(label, t)) * emitted[t]);
    sum += run * suffix.adjoining(label, t + 1);
  }
  return sum;
}

}  // namespace

std::vector<SingleEdit> single_edits(std::span<const int> labels, std::span<const int> classes) {
  std::vector<SingleEdit> edits;
  const auto count = static_cast<int>(labels.size());
  for (int i = 0; i <= count; ++i) {
    // In a run of equal labels, adding or removing one gives the same text at any place.
    const int before = i > 0 ? labels[i - 1] : 0;
    if (i < count && labels[i] != before) edits.push_back({i, true, 0});
    for (const int added : classes) {
      if (added != before) edits.push_back({i, false, added});
      if (i < count && added != labels[i]) edits.push_back({i, true, added});
    }
  }
  return edits;
}

std::vector<double> probabilities_after(std::span<const SingleEdit> edits, const Frames& frames,
                                        std::span<const int> labels) {
  Emissions emissions(frames);
  const std::vector<Part> prefixes = prefixes_of(labels, emissions);
  const std::vector<Part> suffixes = suffixes_of(labels, emissions);
  std::vector<double> probabilities(edits.size());
  std::ranges::transform(edits, probabilities.begin(), [&](const SingleEdit& edit) {
    const Part& prefix = prefixes[edit.position];
    const Part& suffix = suffixes[edit.position + (edit.removes ? 1 : 0)];
    return edit.added == 0 ? joined(prefix, suffix)
                           : joined_by(edit.added, emissions[edit.added], prefix, suffix);
  });
  return probabilities;
}

}  // namespace crnn::ctc
