#include "model/backends/cpu/backend.h"

#include <algorithm>

#include "model/backends/cpu/feature_extractor.h"
#include "model/backends/cpu/sequence_layers.h"

namespace crnn::model {
namespace {

class CpuNetwork {
 public:
  CpuNetwork(const Model& model, kernels::Threads threads)
      : network_(network_of(model.spec.architecture)),
        threads_(threads),
        features_(network_, model.weights, threads),
        head_(network_.head, model.weights) {
    sequence_.reserve(network_.sequence.size());
    for (const SequenceLayer& layer : network_.sequence) {
      sequence_.emplace_back(layer, model.weights);
    }
  }

  std::vector<Array> run(const data::ImageBatch& batch) const {
    std::vector<int> frames;
    frames.reserve(batch.widths.size());
    for (const int width : batch.widths) {
      frames.push_back(feature_extent(network_, {batch.height, width}).width);
    }
    const std::int64_t lines = std::ssize(frames);
    cpu::Sequence x(std::ranges::max(frames), lines, kernels::padded(network_.feature_channels()));
    std::fill_n(x.row(0), x.rows() * x.channels, 0.0F);
    // A line's convolutions stay in one thread's cache.
    threads_.run(lines, [&](std::int64_t line) {
      features_.extract(batch, line, x.row(line), lines * x.channels);
    });
    for (const cpu::SequenceLayer& layer : sequence_) x = layer.apply(x, frames, threads_);
    x = head_.apply(x, threads_);

    const int classes = network_.head.outputs;
    std::vector<Array> logits(lines);
    for (std::int64_t line = 0; line < lines; ++line) {
      logits[line] = filled({frames[line], classes}, 0);
      for (std::int64_t t = 0; t < frames[line]; ++t) {
        std::copy_n(x.row(t * lines + line), classes, &logits[line].values[t * classes]);
      }
    }
    return logits;
  }

 private:
  Network network_;
  kernels::Threads threads_;
  cpu::FeatureExtractor features_;
  std::vector<cpu::SequenceLayer> sequence_;
  cpu::Linear head_;
};

}  // namespace

Backend cpu_backend(const Model& model, int threads) {
  const auto network = std::make_shared<const CpuNetwork>(model, kernels::Threads(threads));
  return [network](const data::ImageBatch& batch) { return network->run(batch); };
}

}  // namespace crnn::model
