#include "data/image/image_batch.h"

#include <algorithm>
#include <numeric>

#include <opencv2/core.hpp>

namespace crnn::data {

ImageBatch pack_images(std::span<const ScaledImage> images) {
  ImageBatch batch;
  batch.height = images.front().pixels.rows;
  batch.channels = images.front().pixels.channels();
  for (const ScaledImage& image : images) batch.widths.push_back(image.width);
  const auto [narrowest, widest] = std::ranges::minmax(batch.widths);
  batch.width = narrowest == widest ? widest : (widest + kWidthStep - 1) / kWidthStep * kWidthStep;

  const std::size_t stride = std::size_t{1} * batch.height * batch.width * batch.channels;
  batch.pixels.resize(images.size() * stride);
  for (std::size_t i = 0; i < images.size(); ++i) {
    const cv::Mat& line = images[i].pixels;
    cv::Mat slot(batch.height, batch.width, line.type(), &batch.pixels[i * stride]);
    cv::copyMakeBorder(line, slot, 0, 0, 0, batch.width - line.cols,
                       cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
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
