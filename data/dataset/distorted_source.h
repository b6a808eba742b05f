#pragma once

#include "data/sources/source.h"

namespace crnn::data {

struct Distortion {
  double stretch = 0;  ///< The largest change in the logarithm of a line's width.
  double augment = 0;  ///< The strength of training's augmentation.
  std::uint64_t seed = 0;
};

/// Gives another source's lines with a random distortion, which is fixed for each index.
class DistortedSource final : public Source {
 public:
  DistortedSource(std::shared_ptr<const Source> plain, Distortion distortion)
      : plain_(std::move(plain)), distortion_(distortion) {}

  std::optional<std::uint64_t> size() const override { return plain_->size(); }
  /// Includes the stretch, so that a batch still gets lines of similar width.
  int expected_width(std::uint64_t index) const override;
  Line line(std::uint64_t index, const Preprocessing& preprocessing) const override;

 private:
  int stretched(int width, std::uint64_t index) const;

  std::shared_ptr<const Source> plain_;
  Distortion distortion_;
};

}  // namespace crnn::data
