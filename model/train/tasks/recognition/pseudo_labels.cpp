#include "model/train/tasks/recognition/pseudo_labels.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "data/dataset/distorted_source.h"
#include "data/text/edits.h"
#include "model/train/tasks/recognition/starting_weights.h"

namespace crnn::model {
namespace {

bool is_sure(const ScoredLine& line) {
  constexpr double kLeastConfidence = 0.8;
  return !line.prediction.empty() && confidence_per_character(line) >= kLeastConfidence;
}

}  // namespace

double confidence_per_character(const ScoredLine& line) {
  return std::pow(line.confidence, 1 / static_cast<double>(line.prediction.size()));
}

std::vector<float> rarity_bonus(const RecognitionPlan& plan) {
  // With a larger bonus, rare characters would be predicted too often.
  constexpr float kWeight = 0.5;
  constexpr float kMostRarity = 20;
  std::vector<double> counts = count_classes(plan.sample, plan.data.spec);
  counts[data::Charset::kBlank] = 0;
  const float most = std::max(1.0F, static_cast<float>(std::ranges::max(counts)));
  std::vector<float> bonus;
  bonus.reserve(counts.size());
  for (const double count : counts) {
    bonus.push_back(kWeight *
                    std::log(most / std::max(static_cast<float>(count), most / kMostRarity)));
  }
  bonus[data::Charset::kBlank] = 0;
  return bonus;
}

std::vector<ScoredLine> read_twice(const Reader& reader,
                                   const std::shared_ptr<const data::Source>& lines,
                                   const Compute& compute, data::Random random) {
  constexpr double kStretch = 0.25;
  constexpr float kNatsPerDifference = 3;
  const auto copies = [&](double augment) -> data::Sources {
    const data::Distortion distortion{kStretch, augment, random.next()};
    return {std::make_shared<data::DistortedSource>(lines, distortion)};
  };
  std::vector<ScoredLine> first = read_shard(reader, copies(0), compute);
  std::erase_if(first, std::not_fn(is_sure));
  const std::vector<ScoredLine> second = read_lines(reader, copies(1), first, compute.threads);
  for (std::size_t i = 0; i < first.size(); ++i) {
    const std::size_t differences = data::edit_distance(first[i].prediction, second[i].prediction);
    first[i].confidence *= std::exp(-kNatsPerDifference * static_cast<float>(differences));
  }
  return first;
}

}  // namespace crnn::model
