#include "data/synth/reusing_source.h"

namespace crnn::data {

ReusingSource::ReusingSource(std::shared_ptr<const SynthSource> source, int uses)
    : source_(std::move(source)), uses_(uses), slots_(2 * kGap) {}

std::uint64_t ReusingSource::rendered_index(std::uint64_t index) const {
  // The indices are dealt in turn to `uses_` streams, each of which goes through all the rendered
  // lines, ahead of the stream before it.
  return index / uses_ + index % uses_ * (kGap / uses_);
}

int ReusingSource::expected_width(std::uint64_t index) const {
  return source_->expected_width(rendered_index(index));
}

Line ReusingSource::line(std::uint64_t index, const Preprocessing& preprocessing) const {
  const std::uint64_t wanted = rendered_index(index);
  Slot& slot = slots_[wanted % slots_.size()];
  const std::lock_guard lock(slot.mutex);
  if (slot.index != wanted) {
    slot.line = source_->render(wanted);
    slot.index = wanted;
  }
  return slot.line.scaled(preprocessing);
}

}  // namespace crnn::data
