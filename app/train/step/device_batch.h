#pragma once

#include "data/batching/training_batch.h"
#include "model/backends/torch/tensors.h"

namespace crnn::app {

struct DeviceBatch {
  at::Tensor pixels;          ///< [lines, height, width, channels], bytes
  at::Tensor targets;         ///< [lines, a power of two], padded
  at::Tensor target_lengths;  ///< [lines]

  /// What varies between a run's batches.
  model::Shape shape() const { return {pixels.size(0), pixels.size(2), targets.size(1)}; }
};

/// Brings batches to a device, without waiting for it. There, batches of one shape take turns in
/// the same memory, which is where a captured graph looks for them.
class DeviceBatches {
 public:
  explicit DeviceBatches(at::Device device) : device_(device) {}

  /// On the CPU the result refers to `batch`.
  DeviceBatch upload(const data::TrainingBatch& batch);

 private:
  at::Device device_;
  std::map<model::Shape, DeviceBatch> by_shape_;
};

}  // namespace crnn::app
