#pragma once

#include "data/image/line/image_batch.h"
#include "model/backends/cpu/graph_runner.h"

namespace crnn::model::cpu {

/// Gives a network's features, for one image of a batch at a time.
class FeatureExtractor {
 public:
  FeatureExtractor(const Network& network, const Weights& weights, kernels::Threads threads,
                   const Int8& int8);

  /// Of each pixel, with the channels padded.
  Activations map(const data::ImageBatch& batch, std::int64_t image) const;

  /// Averages the features over their height, and writes those of each frame to `place(frame)`.
  void extract(const data::ImageBatch& batch, std::int64_t line,
               const std::function<float*(std::int64_t)>& place) const;

 private:
  /// The sums over the height, in the first row, for the line's columns [left, right).
  Activations summed(const data::ImageBatch& batch, std::int64_t line, int left, int right) const;

  GraphRunner graph_;
  int stride_;   ///< The pixels from one frame to the next.
  int overlap_;  ///< The pixels that a tile needs on each side of its own frames.
};

}  // namespace crnn::model::cpu
