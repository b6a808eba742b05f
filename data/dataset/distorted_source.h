#pragma once

#include "data/sources/source.h"

namespace crnn::data {

struct Distortion {
  double stretch = 0;  ///< The most that the logarithm of a line's width changes by.
  double augment = 0;  ///< The strength of training's augmentation.
  std::uint64_t seed = 0;
};

/// Another source's lines, each distorted in one way of its own.
class DistortedSource final : public Source {
 public:
  DistortedSource(std::shared_ptr<const Source> plain, Distortion distortion)
      : plain_(std::move(plain)), distortion_(distortion) {}

  std::optional<std::uint64_t> size() const override { return plain_->size(); }
  /// With the stretch, so that a batch still gets lines of like width.
  int expected_width(std::uint64_t index) const override;
  Line line(std::uint64_t index, const Preprocessing& preprocessing) const override;

 private:
  int stretched(int width, std::uint64_t index) const;

  std::shared_ptr<const Source> plain_;
  Distortion distortion_;
};

}  // namespace crnn::data
