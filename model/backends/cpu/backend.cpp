#include "model/backends/cpu/backend.h"

#include <algorithm>
#include <numeric>

#include "model/backends/cpu/feature_extractor.h"
#include "model/backends/cpu/sequence_layers.h"
#include "model/kernels/denormals.h"

namespace crnn::model {
namespace {

class CpuNetwork {
 public:
  CpuNetwork(Network network, const Weights& weights, kernels::Threads threads, const Int8& int8)
      : network_(std::move(network)),
        threads_(threads),
        features_(network_, weights, threads, int8),
        head_(network_.head, weights, int8) {
    sequence_.reserve(network_.sequence.size());
    for (const SequenceLayer& layer : network_.sequence) {
      sequence_.emplace_back(layer, weights, int8);
    }
  }

  std::vector<Array> run(const data::ImageBatch& batch) const {
    [[maybe_unused]] const kernels::FlushDenormals flushing;
    return network_.output == Output::map ? run_maps(batch) : run_frames(batch);
  }

 private:
  std::vector<Array> run_maps(const data::ImageBatch& batch) const {
    const int classes = network_.head.outputs;
    std::vector<Array> logits;
    for (std::int64_t image = 0; image < std::ssize(batch.widths); ++image) {
      const cpu::Activations features = features_.map(batch, image);
      const auto [rows, columns] = features.size();
      cpu::Sequence pixels(std::int64_t{rows} * columns, features.map.channels);
      std::ranges::copy(features.values(), pixels.row(0));
      pixels = head_.apply(pixels, threads_);
      std::vector<float>& values = logits.emplace_back(Array{{rows, columns, classes}, {}}).values;
      for (std::int64_t i = 0; i < pixels.rows; ++i)
        values.insert(values.end(), pixels.row(i), pixels.row(i) + classes);
    }
    return logits;
  }

  std::vector<Array> run_frames(const data::ImageBatch& batch) const {
    std::vector<int> frames;
    frames.reserve(batch.widths.size());
    for (const int width : batch.widths) {
      frames.push_back(feature_extent(network_, {batch.height, width}).width);
    }
    const cpu::Packing packing(frames);
    cpu::Sequence x(packing.rows(), kernels::padded(network_.feature_channels()));
    // One thread runs all the convolutions of a line, so that its activations stay in the cache.
    threads_.run(std::ssize(frames), [&](std::int64_t line) {
      features_.extract(batch, line, [&](std::int64_t t) { return x.row(packing.row(t, line)); });
    });
    for (const cpu::SequenceLayer& layer : sequence_) x = layer.apply(x, packing, threads_);
    x = head_.apply(x, threads_);

    const int classes = network_.head.outputs;
    std::vector<Array> logits(frames.size());
    for (std::int64_t line = 0; line < std::ssize(frames); ++line) {
      auto& [shape, values] = logits[line];
      shape = {frames[line], classes};
      values.reserve(shape[0] * shape[1]);
      for (std::int64_t t = 0; t < frames[line]; ++t) {
        const float* row = x.row(packing.row(t, line));
        values.insert(values.end(), row, row + classes);
      }
    }
    return logits;
  }

  Network network_;
  kernels::Threads threads_;
  cpu::FeatureExtractor features_;
  std::vector<cpu::SequenceLayer> sequence_;
  cpu::Linear head_;
};

}  // namespace

Backend cpu_backend(const Network& network, const Weights& weights, int threads, const Int8& int8) {
  [[maybe_unused]] const kernels::FlushDenormals flushing;
  const auto prepared =
      std::make_shared<const CpuNetwork>(network, weights, kernels::Threads(threads), int8);
  // Each LSTM step loads all of the layer's weights, which takes as long as multiplying a few lines
  // by them. A batch of this size spreads that cost.
  constexpr int kLinesPerThread = 2 * kernels::kRowsAtOnce;
  return {[prepared](const data::ImageBatch& batch) { return prepared->run(batch); },
          kLinesPerThread};
}

}  // namespace crnn::model
