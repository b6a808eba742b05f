#include "model/backends/cpu/feature_extractor.h"

#include <algorithm>

#include "model/kernels/activations.h"

namespace crnn::model::cpu {
namespace {

using std::int64_t;

Activations normalized_line(const data::ImageBatch& batch, int64_t line, int left, int right) {
  Activations x({batch.height, right - left}, batch.channels);
  const int64_t row_size = x.map.width * x.map.channels;
  for (int64_t y = 0; y < batch.height; ++y) {
    const std::uint8_t* row =
        &batch.pixels[((line * batch.height + y) * batch.width + left) * batch.channels];
    std::transform(row, row + row_size, x.map.pixel(0, y, 0),
                   [](float value) { return value / 127.5F - 1; });
  }
  return x;
}

}  // namespace

FeatureExtractor::FeatureExtractor(const Network& network, const Weights& weights,
                                   kernels::Threads threads, const Int8& int8)
    : graph_(network.features, weights, threads, int8),
      stride_(frame_stride(network)),
      overlap_((receptive_width(network) / stride_ + 1) * stride_) {}

Activations FeatureExtractor::map(const data::ImageBatch& batch, int64_t image) const {
  return graph_.run(normalized_line(batch, image, 0, batch.widths[image]));
}

Activations FeatureExtractor::summed(const data::ImageBatch& batch, int64_t line, int left,
                                     int right) const {
  Activations x = graph_.run(normalized_line(batch, line, left, right));

  const int64_t row_size = x.map.width * x.map.channels;
  const std::span<float> sums = x.values().first(row_size);
  for (int64_t y = 1; y < x.map.height; ++y) {
    kernels::add_and_activate(sums, x.values().subspan(y * row_size, row_size), /*relu=*/false);
  }
  return x;
}

void FeatureExtractor::extract(const data::ImageBatch& batch, int64_t line,
                               const std::function<float*(int64_t)>& place) const {
  // A long line is processed in overlapping tiles, which bounds the memory of its activations.
  const int tile = 1024 * stride_;
  const int width = batch.widths[line];
  for (int start = 0, end = 0; end < width; start = end) {
    end = start + tile + overlap_ < width ? start + tile : width;
    const int left = std::max(0, start - overlap_);
    const Activations x = summed(batch, line, left, std::min(width, end + overlap_));
    const auto height = static_cast<float>(x.map.height);
    const int64_t last = end == width ? x.map.width : (end - left) / stride_;
    for (int64_t t = (start - left) / stride_; t < last; ++t) {
      const float* column = x.map.pixel(0, 0, t);
      std::transform(column, column + x.map.channels, place(left / stride_ + t),
                     [height](float sum) { return sum / height; });
    }
  }
}

}  // namespace crnn::model::cpu
