#include "data/batching/sampler.h"

#include <algorithm>

#include "data/base/random.h"

namespace crnn::data {

void add_with_share(std::vector<WeightedSource>& sources, WeightedSource added) {
  double others = 0;
  for (const WeightedSource& entry : sources) others += entry.weight;
  added.weight *= others / (1 - added.weight);
  sources.push_back(std::move(added));
}

Sampler::Sampler(std::vector<WeightedSource> sources, int batch_size, std::uint64_t seed)
    : sources_(std::move(sources)), batch_size_(batch_size), seed_(seed) {
  constexpr std::uint64_t kMaxBatchesPerGroup = 64;
  for (const WeightedSource& entry : sources_) epoch_size_ += entry.source->size().value_or(0);
  // A group longer than an epoch would hold a line twice, and sorting would put both in one batch.
  batches_per_group_ = epoch_size_ == 0 ? kMaxBatchesPerGroup
                                        : std::clamp<std::uint64_t>(epoch_size_ / batch_size_, 1,
                                                                    kMaxBatchesPerGroup);
}

Draw Sampler::draw(std::uint64_t position) const {
  const std::uint64_t augmentation_seed = Random{seed_, fingerprint("augment"), position}.next();
  double weight_left = 0;
  for (const WeightedSource& entry : sources_) weight_left += entry.weight;

  // Each source takes its share of the positions that the earlier ones leave, evenly spread.
  std::size_t chosen = 0;
  for (; chosen + 1 < sources_.size(); ++chosen) {
    const double share = std::min(1.0, sources_[chosen].weight / weight_left);
    const auto taken_before = [&](std::uint64_t end) {
      return static_cast<std::uint64_t>(static_cast<double>(end) * share);
    };
    const std::uint64_t taken = taken_before(position);
    if (taken_before(position + 1) > taken) {
      position = taken;
      break;
    }
    position -= taken;
    weight_left -= sources_[chosen].weight;
  }

  const Source& source = *sources_[chosen].source;
  if (const auto size = source.size()) {
    const std::uint64_t pass = position / *size;
    position = shuffled(position % *size, *size, Random{seed_, chosen, pass}.next());
  }
  return {&source, position, augmentation_seed, sources_[chosen].augment};
}

std::vector<Draw> Sampler::sorted_group(std::uint64_t group) const {
  const std::uint64_t size = batches_per_group_ * batch_size_;
  std::vector<std::pair<int, Draw>> by_width;
  for (std::uint64_t i = 0; i < size; ++i) {
    const Draw next = draw(group * size + i);
    by_width.emplace_back(next.source->expected_width(next.index), next);
  }
  // Stable, so that where all widths are equal every batch has each source's share.
  std::ranges::stable_sort(by_width, {}, [](const auto& entry) { return entry.first; });
  std::vector<Draw> draws;
  draws.reserve(size);
  for (const auto& entry : by_width) draws.push_back(entry.second);
  return draws;
}

std::vector<Draw> Sampler::survey(std::uint64_t count) const {
  std::vector<Draw> draws;
  while (draws.size() < count) draws.push_back(draw(draws.size()));
  return draws;
}

std::vector<Draw> Sampler::batch(std::uint64_t number) const {
  const std::uint64_t group = number / batches_per_group_;
  const std::uint64_t slot = shuffled(number % batches_per_group_, batches_per_group_,
                                      Random{seed_, fingerprint("pool"), group}.next());
  const std::lock_guard lock(mutex_);
  if (cached_number_ != group) {
    cached_group_ = sorted_group(group);
    cached_number_ = group;
  }
  const auto first = cached_group_.begin() + slot * batch_size_;
  return {first, first + batch_size_};
}

}  // namespace crnn::data
