#include "data/synth/reusing_source.h"

namespace crnn::data {

ReusingSource::ReusingSource(std::shared_ptr<const SynthSource> source, int uses)
    : source_(std::move(source)), uses_(uses) {}

std::uint64_t ReusingSource::rendered_index(std::uint64_t index) const {
  // The indices are dealt in turn to `uses_` streams. Each stream goes through the rendered lines
  // in order, kGap / `uses_` lines ahead of the previous stream.
  return index / uses_ + index % uses_ * (kGap / uses_);
}

int ReusingSource::expected_width(std::uint64_t index) const {
  const std::uint64_t wanted = rendered_index(index);
  const auto measure = [&] { return source_->expected_width(wanted); };
  return widths_.with(wanted, measure, [](int width) { return width; });
}

Line ReusingSource::line(std::uint64_t index, const Preprocessing& preprocessing) const {
  const std::uint64_t wanted = rendered_index(index);
  const auto render = [&] { return Kept{source_->render(wanted), {}}; };
  return lines_.with(wanted, render, [&](Kept& kept) {
    for (const auto& [way, line] : kept.scaled) {
      if (way == preprocessing) return line;
    }
    return kept.scaled.emplace_back(preprocessing, kept.rendered.scaled(preprocessing)).second;
  });
}

}  // namespace crnn::data
