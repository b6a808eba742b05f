#include "data/dataset/sampler.h"

#include <algorithm>
#include <atomic>

#include "data/system/random.h"

namespace crnn::data {

void add_with_fraction(std::vector<WeightedSource>& sources, WeightedSource added) {
  double others = 0;
  for (const WeightedSource& entry : sources) others += entry.weight;
  added.weight *= others / (1 - added.weight);
  sources.push_back(std::move(added));
}

struct Sampler::Group {
  Group(std::uint64_t group, std::uint64_t batches, std::uint64_t batch_size)
      : number(group), by_width(batches * batch_size), measured(batches) {}

  std::uint64_t number;
  std::vector<std::pair<int, Draw>> by_width;
  std::atomic<std::uint64_t> next_slice = 0;  ///< A slice has as many lines as a batch.
  std::vector<std::once_flag> measured;       ///< One flag for each slice.
  std::once_flag sorted;
};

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

  // Each source takes an evenly spread fraction of the positions that earlier sources leave.
  std::size_t chosen = 0;
  for (; chosen + 1 < sources_.size(); ++chosen) {
    const double fraction = std::min(1.0, sources_[chosen].weight / weight_left);
    const auto taken_before = [&](std::uint64_t end) {
      return static_cast<std::uint64_t>(static_cast<double>(end) * fraction);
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

std::shared_ptr<Sampler::Group> Sampler::find_group(std::uint64_t number) const {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Group>& group = groups_[number % groups_.size()];
  if (!group || group->number != number) {
    group = std::make_shared<Group>(number, batches_per_group_, batch_size_);
  }
  return group;
}

/// A rendered line must be typeset to learn its width, so the threads that wait for a group share
/// the measuring.
void Sampler::sort(Group& group) const {
  const auto measure = [&](std::uint64_t slice) {
    std::call_once(group.measured[slice], [&] {
      for (std::uint64_t i = slice * batch_size_; i < (slice + 1) * batch_size_; ++i) {
        const Draw next = draw(group.number * group.by_width.size() + i);
        group.by_width[i] = {next.source->expected_width(next.index), next};
      }
    });
  };
  for (auto slice = group.next_slice++; slice < batches_per_group_; slice = group.next_slice++) {
    measure(slice);
  }
  std::call_once(group.sorted, [&] {
    // This waits for the slices that other threads took.
    for (std::uint64_t slice = 0; slice < batches_per_group_; ++slice) measure(slice);
    // The sort is stable, so that if all widths are equal every batch mixes the sources by weight.
    std::ranges::stable_sort(group.by_width, {}, [](const auto& entry) { return entry.first; });
  });
}

std::vector<Draw> Sampler::first_draws(std::uint64_t count) const {
  std::vector<Draw> draws;
  while (draws.size() < count) draws.push_back(draw(draws.size()));
  return draws;
}

std::vector<Draw> Sampler::batch(std::uint64_t number) const {
  const std::shared_ptr<Group> group = find_group(number / batches_per_group_);
  sort(*group);
  const std::uint64_t slot = shuffled(number % batches_per_group_, batches_per_group_,
                                      Random{seed_, fingerprint("pool"), group->number}.next());
  std::vector<Draw> draws(batch_size_);
  for (std::uint64_t i = 0; i < batch_size_; ++i) {
    draws[i] = group->by_width[slot * batch_size_ + i].second;
  }
  return draws;
}

}  // namespace crnn::data
