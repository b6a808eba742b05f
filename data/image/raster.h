#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// These types stand in for OpenCV's, because OpenCV is three times the size limit of the reading
// library.

namespace crnn::data {

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

/// Pixels per inch across and down, or 0 where a file does not say.
struct Resolution {
  static constexpr double kUsual = 300;
  double x = 0;
  double y = 0;
  bool operator==(const Resolution&) const = default;
};

/// Dense samples [height, width, channels].
template <typename Sample>
struct Raster {
  Raster() = default;
  explicit Raster(Size size, int channel_count = 1, Sample value = {})
      : width(size.width),
        height(size.height),
        channels(channel_count),
        samples(row_size() * height, value) {}

  Size size() const { return {width, height}; }
  std::size_t row_size() const { return std::size_t{1} * width * channels; }
  Sample* row(int y) { return samples.data() + y * row_size(); }
  const Sample* row(int y) const { return samples.data() + y * row_size(); }

  bool operator==(const Raster&) const = default;

  int width = 0;
  int height = 0;
  int channels = 1;
  std::vector<Sample> samples;
};

/// Grey or RGB.
using Image = Raster<std::uint8_t>;
using Plane = Raster<float>;

template <typename Sample>
Raster<Sample> transposed(const Raster<Sample>& raster) {
  const int channels = raster.channels;
  Raster<Sample> result({raster.height, raster.width}, channels);
  for (int x = 0; x < raster.width; ++x) {
    Sample* to = result.row(x);
    for (int y = 0; y < raster.height; ++y) {
      for (int c = 0; c < channels; ++c) *to++ = raster.row(y)[x * channels + c];
    }
  }
  return result;
}

/// Clamps and rounds to the nearest byte, with ties to even. Unlike std::lrint, it vectorises.
inline std::uint8_t to_byte(float value) {
  constexpr float kNoFraction = 1 << 23;
  const float bounded = value > 0 ? (value < 255 ? value : 255) : 0;
  return static_cast<std::uint8_t>(static_cast<int>((bounded + kNoFraction) - kNoFraction));
}

}  // namespace crnn::data
