#include "data/image/line/normalize_line.h"

#include <algorithm>
#include <cmath>

#include "data/image/color.h"
#include "data/image/line/line_band.h"
#include "data/image/line/line_ink.h"
#include "data/image/line/normalization_constants.h"
#include "data/image/resize.h"

namespace crnn::data {
namespace {

using namespace normalization;

/// Each row of the result is the mean of this many samples.
constexpr int kSamplesPerRow = 2;

Plane tones_of(const Image& channel, bool invert) {
  Plane tones(channel.size());
  std::ranges::transform(channel.samples, tones.samples.begin(),
                         [invert](int value) { return invert ? 255 - value : value; });
  return tones;
}

Image channel_of(const Image& image, int channel) {
  Image result(image.size());
  for (std::size_t i = 0; i < result.samples.size(); ++i) {
    result.samples[i] = image.samples[i * image.channels + channel];
  }
  return result;
}

/// Resamples the band of `ink`, from column `left` on, into one channel of `line`. `ink` already
/// has the horizontal scale of `line`.
void cut_band(const Plane& ink, const LineBand& band, int left, Image& line, int channel) {
  const std::vector<float> center = for_each_column(band.center, ink.width);
  // One row of paper above and two below let every sample be interpolated between two rows.
  Plane framed({ink.width, ink.height + 3});
  std::ranges::copy(ink.samples, framed.row(1));
  const float* values = framed.samples.data();
  const auto rows = static_cast<float>(ink.height);
  const int stride = ink.width;
  const int first = std::max(left, 0);
  const int end = std::min(left + line.width, ink.width);
  for (int row = 0; row < line.height; ++row) {
    std::vector<float> sums(line.width);
    for (int sample = kSamplesPerRow * row; sample < kSamplesPerRow * (row + 1); ++sample) {
      const float u = static_cast<float>(2 * sample + 1) / (kSamplesPerRow * line.height) - 1;
      const float offset = band.spread * (kLinear * u + kCubic * u * u * u);
      for (int x = first; x < end; ++x) {
        const float y = std::min(std::max((center[x] + offset) * rows + 0.5F, 0.0F), rows + 1);
        const auto above = static_cast<int>(y);
        const float part = y - static_cast<float>(above);
        const int index = above * stride + x;
        sums[x - left] += values[index] * (1 - part) + values[index + stride] * part;
      }
    }
    std::uint8_t* to = line.row(row) + channel;
    for (int x = 0, width = line.width, step = line.channels; x < width; ++x) {
      to[x * step] = to_byte(255 - sums[x] * (255.0F / kSamplesPerRow));
    }
  }
}

}  // namespace

ScaledImage normalize_line(const Image& image, int height, bool average, int version) {
  const Image grey = with_channels(image, 1);
  const double aspect = static_cast<double>(image.width) / image.height;
  const int cells = std::max<int>(1, std::lround(aspect * kRows / kCellWidth));
  const Size thumbnail_size{cells * kCellWidth, kRows};

  const Image small = resize_bilinear(grey, thumbnail_size);
  Plane thumbnail = tones_of(small, /*invert=*/false);
  const bool invert = is_light_on_dark(thumbnail, version);
  if (invert) thumbnail = tones_of(small, invert);
  Plane paper = find_paper(thumbnail, version);
  Plane ink = darkness_of(thumbnail, paper);
  const InkLevels levels = find_ink_levels(ink);
  stretch_to_ink(ink, levels);
  const LineBand band = find_band(ink, version);

  const int margin = height / 4;
  const double rows = height / (2.0 * kLinear * band.spread);  // The image's height in result rows.
  const double columns = rows * aspect * band.stretch;
  const Size size{std::clamp<int>(std::lround(columns), 1, kMaxWidth - 2 * margin),
                  std::clamp<int>(std::lround(kSamplesPerRow * rows), 1, image.height)};
  const auto width = static_cast<float>(size.width);
  const int left = static_cast<int>(std::floor(band.left * width)) - margin;
  const int right = static_cast<int>(std::ceil(band.right * width)) + margin;

  ScaledImage line{.pixels = Image({right - left, height}, image.channels),
                   .left = static_cast<float>(left) / width,
                   .right = static_cast<float>(right) / width};
  const auto draw = [&](const Image& channel, int index) {
    const bool by_area = average && size.width < image.width;
    ink = darkness_of(
        tones_of(by_area ? resize_area(channel, size) : resize_bilinear(channel, size), invert),
        paper);
    stretch_to_ink(ink, levels);
    cut_band(ink, band, left, line.pixels, index);
  };
  if (image.channels == 1) {
    draw(image, 0);
    return line;
  }
  for (int index = 0; index < image.channels; ++index) {
    const Image channel = channel_of(image, index);
    paper = find_paper(tones_of(resize_bilinear(channel, thumbnail_size), invert), version);
    draw(channel, index);
  }
  return line;
}

}  // namespace crnn::data
