#include "data/image/line/image_batch.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace crnn::data {

int round_up_width(int width, int per_doubling) {
  const int power = static_cast<int>(std::bit_floor(static_cast<unsigned>(width)));
  const int step = std::max(2 * kWidthStep, power / per_doubling);
  return (width + step - 1) / step * step;
}

ImageBatch pack_images(std::span<const ScaledImage> images) {
  ImageBatch batch;
  batch.height = images.front().pixels.height;
  batch.channels = images.front().pixels.channels;
  for (const ScaledImage& image : images) batch.widths.push_back(image.width);
  const auto [narrowest, widest] = std::ranges::minmax(batch.widths);
  batch.width = narrowest == widest ? widest : (widest + kWidthStep - 1) / kWidthStep * kWidthStep;

  const int channels = batch.channels;
  batch.pixels.resize(images.size() * batch.height * batch.width * channels);
  std::uint8_t* to = batch.pixels.data();
  for (const ScaledImage& image : images) {
    const Image& line = image.pixels;
    for (int y = 0; y < line.height; ++y) {
      to = std::copy(line.row(y), line.row(y + 1), to);
      if (channels == 1) {
        to = std::fill_n(to, batch.width - line.width, to[-1]);
        continue;
      }
      for (int x = line.width; x < batch.width; ++x) to = std::copy(to - channels, to, to);
    }
  }
  return batch;
}

std::vector<std::vector<std::size_t>> group_by_width(std::span<const int> widths, int batch_size) {
  constexpr std::size_t kUsualWidth = 1024;
  std::vector<std::size_t> order(widths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return widths[i]; });
  std::vector<std::vector<std::size_t>> groups;
  for (const std::size_t i : order) {
    const std::size_t columns = std::max<std::size_t>(widths[i], kUsualWidth);
    if (groups.empty() || (groups.back().size() + 1) * columns > batch_size * kUsualWidth) {
      groups.emplace_back();
    }
    groups.back().push_back(i);
  }
  return groups;
}

}  // namespace crnn::data
