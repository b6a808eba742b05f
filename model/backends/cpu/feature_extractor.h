#pragma once

#include "data/image/image_batch.h"
#include "model/backends/cpu/convolution.h"

namespace crnn::model::cpu {

/// The network up to its mean over height, for one line at a time.
class FeatureExtractor {
 public:
  FeatureExtractor(const Network& network, const Weights& weights, kernels::Threads threads);

  /// Writes the padded channels of each of the line's frames, `frame_stride` apart.
  void extract(const data::ImageBatch& batch, std::int64_t line, float* features,
               std::int64_t frame_stride) const;

 private:
  struct Block {
    std::vector<Convolution> layers;
    bool residual;
    std::optional<Convolution> shortcut;

    Activations apply(const Activations& input) const;
  };

  std::vector<Block> blocks_;
};

}  // namespace crnn::model::cpu
