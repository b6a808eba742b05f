#include "model/evaluate/label_evidence.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "ctc/decode/ngram.h"
#include "data/system/prefetcher.h"

namespace crnn::model {
namespace {

constexpr std::size_t kOrder = 5;
constexpr std::size_t kFolds = 10;

/// The log probability of the characters whose n-grams can include `position`.
double log_probability_around(const ctc::NgramModel& ngrams, const Text& label,
                              std::size_t position, std::size_t count) {
  const Text line = ctc::NgramModel::kLineStart + label + ctc::NgramModel::kLineEnd;
  double sum = 0;
  for (std::size_t end = position + 2; end <= std::min(line.size(), position + count + kOrder);
       ++end) {
    const std::size_t length = std::min(end, kOrder);
    sum += ngrams.log_probability(TextView(line).substr(end - length, length));
  }
  return sum;
}

/// Weighs every `kFolds`th line, from the line `fold`, by n-grams of the other lines.
void weigh_by_ngrams(std::span<EditedLabel> lines, std::size_t fold) {
  constexpr std::size_t kMostLines = 5000;
  constexpr double kWeight = 0.5;
  std::vector<Text> others;
  const std::size_t count = std::min(lines.size(), kMostLines);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t line = i * lines.size() / count;
    if (line % kFolds != fold) others.push_back(lines[line].label);
  }
  if (others.empty()) return;
  const ctc::NgramModel ngrams = ctc::estimate_ngrams(others, kOrder);
  for (std::size_t i = fold; i < lines.size(); i += kFolds) {
    const Text& label = lines[i].label;
    for (LabelEdit& edit : lines[i].edits) {
      const double after = log_probability_around(ngrams, edit.applied_to(label), edit.position,
                                                  edit.added == 0 ? 0 : 1);
      const double before =
          log_probability_around(ngrams, label, edit.position, edit.removed == 0 ? 0 : 1);
      edit.gain += kWeight * (after - before);
    }
  }
}

void weigh_by_confusions(std::span<EditedLabel> lines) {
  constexpr double kLeastGain = -3;  // The recogniser wavers where an edit is this likely.
  constexpr double kUsualRate = 0.01;
  constexpr double kPriorCount = 30;
  constexpr double kWeight = 1.5;
  constexpr double kEditCost = 5;  // Most labels are right.
  // A recogniser that is unsure of a character leaves it out, whichever character it is.
  constexpr double kDeletionCost = 1.5;
  std::map<char32_t, double> frequencies;
  std::map<std::pair<char32_t, char32_t>, double> confusions;
  for (const auto& [label, edits] : lines) {
    for (const char32_t c : label) ++frequencies[c];
    for (const LabelEdit& edit : edits)
      confusions[{edit.removed, edit.added}] += edit.gain > kLeastGain ? 1 : 0;
  }
  for (EditedLabel& line : lines) {
    for (LabelEdit& edit : line.edits) {
      const double others =
          confusions[{edit.removed, edit.added}] - (edit.gain > kLeastGain ? 1 : 0);
      const double chances = frequencies[edit.removed == 0 ? edit.added : edit.removed];
      const double rate = (others + kUsualRate * kPriorCount) / (chances + kPriorCount);
      edit.gain -= kEditCost + kWeight * std::log(rate / kUsualRate);
      if (edit.added == 0) edit.gain -= kDeletionCost;
    }
  }
}

}  // namespace

Text LabelEdit::applied_to(Text label) const {
  label.replace(position, removed == 0 ? 0 : 1, added == 0 ? 0 : 1, added);
  return label;
}

void weigh_by_other_labels(std::span<EditedLabel> lines, int threads) {
  weigh_by_confusions(lines);
  data::parallel_map(std::min(kFolds, lines.size()), threads, [&](std::size_t fold) {
    weigh_by_ngrams(lines, fold);
    return fold;
  });
}

}  // namespace crnn::model
