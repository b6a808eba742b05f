#pragma once

#include "data/image/image_batch.h"
#include "model/backends/cpu/convolution.h"

namespace crnn::model::cpu {

/// The network up to its mean over height, for one line at a time.
class FeatureExtractor {
 public:
  FeatureExtractor(const Network& network, const Weights& weights, kernels::Threads threads,
                   const Int8& int8);

  /// Writes the padded channels of each of the line's frames to `place(frame)`.
  void extract(const data::ImageBatch& batch, std::int64_t line,
               const std::function<float*(std::int64_t)>& place) const;

 private:
  struct Block {
    std::vector<Convolution> layers;
    bool residual;
    std::optional<Convolution> shortcut;

    Activations apply(const Activations& input) const;
  };

  /// The sums over the height, in the first row, for the line's columns [left, right).
  Activations summed(const data::ImageBatch& batch, std::int64_t line, int left, int right) const;

  std::vector<Block> blocks_;
  int stride_;   ///< The pixels from one frame to the next.
  int overlap_;  ///< The pixels that a tile needs on each side of its own frames.
};

}  // namespace crnn::model::cpu
