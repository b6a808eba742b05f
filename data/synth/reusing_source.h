#pragma once

#include <mutex>

#include "data/synth/synth_source.h"

namespace crnn::data {

/// An endless source that gives each rendered line several times, since rendering and scaling cost
/// ten times what augmenting does. A line is still a function of its index: the cache only saves
/// time.
class ReusingSource final : public Source {
 public:
  /// The uses of one line are about this many indices apart, so they fall into different batches.
  static constexpr std::uint64_t kGap = 2048;

  ReusingSource(std::shared_ptr<const SynthSource> source, int uses);

  /// Maps an index to the line of the underlying source that it gives. After the first kGap
  /// indices, each rendered line is used `uses` times, so only one index in `uses` needs a new
  /// rendering.
  std::uint64_t rendered_index(std::uint64_t index) const;

  std::optional<std::uint64_t> size() const override { return std::nullopt; }
  int expected_width(std::uint64_t index) const override;
  Line line(std::uint64_t index, const Preprocessing& preprocessing) const override;

 private:
  /// A thread-safe cache of values, keyed by rendered index.
  template <typename Value>
  class Cache {
   public:
    /// Returns `use(value)`, first calling `make()` for the value if it is not cached.
    auto with(std::uint64_t index, auto make, auto use) {
      Slot& slot = slots_[index % slots_.size()];
      const std::lock_guard lock(slot.mutex);
      if (slot.index != index) {
        slot.value = make();
        slot.index = index;
      }
      return use(slot.value);
    }

   private:
    struct Slot {
      std::mutex mutex;
      std::optional<std::uint64_t> index;
      Value value;
    };
    /// There are twice as many slots as lines in use, because batches are made out of order.
    std::vector<Slot> slots_ = std::vector<Slot>(2 * kGap);
  };

  struct Kept {
    SynthSource::Rendered rendered;
    /// The line under each preprocessing asked for, since training uses two resize filters.
    std::vector<std::pair<Preprocessing, Line>> scaled;
  };

  std::shared_ptr<const SynthSource> source_;
  std::uint64_t uses_;
  mutable Cache<int> widths_;
  mutable Cache<Kept> lines_;
};

}  // namespace crnn::data
