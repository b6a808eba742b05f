#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "data/sources/source.h"

namespace crnn::data {

struct WeightedSource {
  std::shared_ptr<const Source> source;
  double weight = 1;
  double augment = 1;  ///< Multiplies the run's augmentation strength.
};

/// Adds a source, where `added.weight` is the fraction of all lines that it should supply.
void add_with_fraction(std::vector<WeightedSource>& sources, WeightedSource added);

/// One use of one line.
struct Draw {
  const Source* source;
  std::uint64_t index;  ///< Within the source.
  std::uint64_t seed;   ///< The seed of this use's augmentation.
  double augment = 1;   ///< The source's augmentation multiplier.
};

/// Decides which lines make up each batch, as a pure function of the sources, seed and batch
/// number.
///
/// The sources are interleaved by weight into one endless stream, and each is shuffled anew on
/// every pass. The stream is cut into groups. A group is sorted by width and cut into batches,
/// which are taken in random order.
class Sampler {
 public:
  Sampler(std::vector<WeightedSource> sources, int batch_size, std::uint64_t seed);

  /// The total number of lines in the finite sources.
  std::uint64_t epoch_size() const { return epoch_size_; }
  std::vector<Draw> batch(std::uint64_t number) const;
  /// The first `count` lines of the stream, as a fair sample of it.
  std::vector<Draw> first_draws(std::uint64_t count) const;

 private:
  struct Group;

  Draw draw(std::uint64_t position) const;
  std::shared_ptr<Group> find_group(std::uint64_t number) const;
  void sort(Group& group) const;

  std::vector<WeightedSource> sources_;
  std::uint64_t batch_size_;
  std::uint64_t seed_;
  std::uint64_t epoch_size_ = 0;
  std::uint64_t batches_per_group_;

  mutable std::mutex mutex_;
  /// Two groups are kept, indexed by the parity of their number, since some threads are still in
  /// one group while others begin the next.
  mutable std::array<std::shared_ptr<Group>, 2> groups_;
};

}  // namespace crnn::data
