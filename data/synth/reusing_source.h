#pragma once

#include <mutex>

#include "data/synth/synth_source.h"

namespace crnn::data {

/// An endless source that gives each rendered line several times, since rendering costs ten times
/// what augmenting does. A line is still a function of its index: the cache only saves time.
class ReusingSource final : public Source {
 public:
  /// A line's uses are this many indices apart, so that they fall into different batches.
  static constexpr std::uint64_t kGap = 2048;

  ReusingSource(std::shared_ptr<const SynthSource> source, int uses);

  /// The rendered line that `index` gives. After the first kGap, one index in `uses` is a new one.
  std::uint64_t rendered_index(std::uint64_t index) const;

  std::optional<std::uint64_t> size() const override { return std::nullopt; }
  int expected_width(std::uint64_t index) const override;
  Line line(std::uint64_t index, const Preprocessing& preprocessing) const override;

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<std::uint64_t> index;
    SynthSource::Rendered line;
  };

  std::shared_ptr<const SynthSource> source_;
  std::uint64_t uses_;
  /// By rendered index, modulo their number. Twice what is in use, as batches come out of order.
  mutable std::vector<Slot> slots_;
};

}  // namespace crnn::data
