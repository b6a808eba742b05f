#pragma once

#include "model/backends/torch/tensors.h"
#include "model/train/step/batch.h"

namespace crnn::model {

struct DeviceBatch {
  at::Tensor pixels;  ///< [lines, height, width, channels], bytes
  std::vector<at::Tensor> targets;

  /// The sizes of all its tensors, end to end.
  Shape shape() const;
};

/// Brings batches to a device, without waiting for it. There, batches of one shape take turns in
/// the same memory, which is where a captured graph looks for them.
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
