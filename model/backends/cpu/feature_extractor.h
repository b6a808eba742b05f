#pragma once

#include "data/image/line/image_batch.h"
#include "model/backends/cpu/graph_runner.h"

namespace crnn::model::cpu {

/// Runs a network's convolutional layers, on one image of a batch at a time.
class FeatureExtractor {
 public:
  FeatureExtractor(const Network& network, const Weights& weights, kernels::Threads threads,
                   const Int8& int8);

  /// The whole feature map of one image, with its channels padded.
  Activations map(const data::ImageBatch& batch, std::int64_t image) const;

  /// Averages a line's feature map over its height, and writes each frame's feature vector to the
  /// address `place(frame)`.
  void extract(const data::ImageBatch& batch, std::int64_t line,
               const std::function<float*(std::int64_t)>& place) const;

 private:
  /// The feature map of the line's columns [left, right), with its first row replaced by the sum of
  /// all rows.
  Activations summed(const data::ImageBatch& batch, std::int64_t line, int left, int right) const;

  GraphRunner graph_;
  int stride_;   ///< The distance between two frames, in input pixels.
  int overlap_;  ///< The context that a tile needs on each side, in input pixels.
};

}  // namespace crnn::model::cpu
