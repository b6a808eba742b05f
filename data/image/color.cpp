#include "data/image/color.h"

namespace crnn::data {
namespace {

Image on_white(const Image& image) {
  Image opaque(image.size(), image.channels - 1);
  const std::uint8_t* from = image.samples.data();
  for (auto to = opaque.samples.begin(); to != opaque.samples.end(); from += image.channels) {
    const int alpha = from[opaque.channels];
    for (int c = 0; c < opaque.channels; ++c) *to++ = 255 - ((255 - from[c]) * alpha + 127) / 255;
  }
  return opaque;
}

}  // namespace

Image with_channels(Image image, int channels) {
  if (image.channels % 2 == 0) image = on_white(image);
  if (image.channels == channels) return image;
  Image result(image.size(), channels);
  const std::uint8_t* from = image.samples.data();
  std::uint8_t* to = result.samples.data();
  for (std::size_t i = 0, count = result.samples.size(); i < count; ++i) {
    // These are BT.601's weights in 15-bit fixed point, as OpenCV has them.
    to[i] =
        channels == 3
            ? from[i / 3]
            : (9798 * from[3 * i] + 19235 * from[3 * i + 1] + 3735 * from[3 * i + 2] + 16384) >> 15;
  }
  return result;
}

Image without_unused_color(Image image) {
  const std::vector<std::uint8_t>& samples = image.samples;
  for (std::size_t i = 0; image.channels == 3 && i < samples.size(); i += 3) {
    if (samples[i] != samples[i + 1] || samples[i] != samples[i + 2]) return image;
  }
  return with_channels(std::move(image), 1);
}

}  // namespace crnn::data
