#include "app/review/coverage.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace crnn::app {
namespace {

std::uint64_t pair_at(TextView text, std::size_t i) {
  return (std::uint64_t{i == 0 ? U' ' : text[i - 1]} + 1) << 32 | text[i];
}

}  // namespace

void Coverage::add(TextView label, int count) {
  for (std::size_t i = 0; i < label.size(); ++i) {
    counts_[label[i]] += count;
    counts_[pair_at(label, i)] += count;
  }
}

int Coverage::seen(std::uint64_t gram) const {
  const auto found = counts_.find(gram);
  return found == counts_.end() ? 0 : found->second;
}

double Coverage::gain(const model::Assessment& assessment) const {
  constexpr double kPairWeight = 0.15;
  constexpr double kDoubtWeight = 2;
  const Text& text = assessment.text;
  std::map<std::uint64_t, int> own;  // Repeats within the line count as already seen, too.
  double sum = 0;
  double sure = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto novelty = [&](std::uint64_t gram) { return 1.0 / (seen(gram) + ++own[gram]); };
    const double of_pair = novelty(pair_at(text, i));
    sum += novelty(text[i]) + kPairWeight * of_pair +
           kDoubtWeight * (1 - assessment.confidence[i]) * std::sqrt(of_pair);
    sure += assessment.confidence[i];
  }
  // The gain is scaled by the mean confidence, because an ornament or a blot is uncertain
  // throughout but useless for training.
  return text.empty() ? 0 : sum * std::pow(sure / static_cast<double>(text.size()), 2);
}

}  // namespace crnn::app
