#include "data/dataset/distorted_source.h"

#include <algorithm>
#include <cmath>

#include "data/augment/augment.h"

namespace crnn::data {

int DistortedSource::stretched(int width, std::uint64_t index) const {
  const double factor = std::exp(Random{distortion_.seed, index}.within(distortion_.stretch));
  return std::clamp(static_cast<int>(std::lround(width * factor)), 1, kMaxWidth);
}

int DistortedSource::expected_width(std::uint64_t index) const {
  return stretched(plain_->expected_width(index), index);
}

Line DistortedSource::line(std::uint64_t index, const Preprocessing& preprocessing) const {
  Line line = plain_->line(index, preprocessing);
  ScaledImage& image = line.image;
  int width = stretched(image.pixels.width, index);
  if (preprocessing.has_fixed_width()) {
    width = std::min(width, image.width);
  } else {
    image.width = std::max(image.width - image.pixels.width + width, kMinWidth);
  }
  Random random{distortion_.seed, index, 1};
  const auto distorted = augmentation_for(preprocessing);
  image.pixels = distorted(image.pixels, width, distortion_.augment, random);
  return line;
}

}  // namespace crnn::data
