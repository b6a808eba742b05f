#pragma once

#include <optional>

#include <ATen/core/Tensor.h>
#include <c10/core/Stream.h>

#include "app/runtime/ranks.h"

namespace crnn {

/// Moves tensors to a device without making the host wait. On the CPU it does nothing.
class Uploader {
 public:
  explicit Uploader(at::Device device);

  /// `tensor` in memory that the device can fetch from by itself.
  at::Tensor pinned(const at::Tensor& tensor) const;

  /// Copies on a stream of its own, so that the next batch arrives while this one is computed.
  at::Tensor upload(const at::Tensor& tensor) const;

 private:
  at::Device device_;
  std::optional<c10::Stream> copies_;
};

/// Replaces each value of a dense fp32 tensor by its sum over the ranks.
void sum_over_ranks(Ranks& ranks, const at::Tensor& values);

}  // namespace crnn
