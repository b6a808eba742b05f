#pragma once

#include "model/backends/torch/tensors.h"
#include "model/train/step/batch.h"

namespace crnn::model {

struct DeviceBatch {
  at::Tensor pixels;  ///< [lines, height, width, channels], bytes
  std::vector<at::Tensor> targets;

  /// The shapes of all its tensors, concatenated.
  Shape shape() const;
};

/// Uploads batches to a device without waiting for it. Batches of the same shape reuse the same
/// device memory, because a captured CUDA graph reads from fixed addresses.
class DeviceBatches {
 public:
  explicit DeviceBatches(at::Device device) : device_(device) {}

  /// On the CPU the result refers to `batch`.
  DeviceBatch upload(const Batch& batch);

 private:
  at::Device device_;
  std::map<Shape, DeviceBatch> by_shape_;
};

}  // namespace crnn::model
