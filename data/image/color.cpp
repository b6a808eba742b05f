#include "data/image/color.h"

#include <algorithm>

namespace crnn::data {
namespace {

/// These are BT.601's weights in 15-bit fixed point, as OpenCV has them.
int grey_of(const std::uint8_t* rgb) {
  return (9798 * rgb[0] + 19235 * rgb[1] + 3735 * rgb[2] + 16384) >> 15;
}

/// Whether the picture is in the alpha channel alone, in one light colour, as a subtitle is. A line
/// of a scan that is masked by its outline has ink and paper, and so more than one tone.
bool is_light_on_clear(const Image& image) {
  constexpr int kLight = 160;
  constexpr int kSpread = 24;
  const int colours = image.channels - 1;
  int darkest = 255;
  int lightest = 0;
  std::size_t visible = 0;
  for (std::size_t i = 0; i < image.samples.size(); i += image.channels) {
    const std::uint8_t* pixel = &image.samples[i];
    if (pixel[colours] < 128) continue;
    const int tone = colours == 1 ? *pixel : grey_of(pixel);
    darkest = std::min(darkest, tone);
    lightest = std::max(lightest, tone);
    if (darkest < kLight || lightest - darkest > kSpread) return false;
    ++visible;
  }
  return visible > 0 && 2 * visible * image.channels < image.samples.size();
}

Image on_white(const Image& image) {
  const bool in_black = is_light_on_clear(image);
  Image opaque(image.size(), image.channels - 1);
  const std::uint8_t* from = image.samples.data();
  for (auto to = opaque.samples.begin(); to != opaque.samples.end(); from += image.channels) {
    const int alpha = from[opaque.channels];
    for (int c = 0; c < opaque.channels; ++c)
      *to++ = 255 - ((in_black ? 255 : 255 - from[c]) * alpha + 127) / 255;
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
    to[i] = channels == 3 ? from[i / 3] : grey_of(from + 3 * i);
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
