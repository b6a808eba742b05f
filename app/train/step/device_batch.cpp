#include "app/train/step/device_batch.h"

#include <algorithm>
#include <bit>

#include <ATen/ops/tensor.h>

namespace crnn::app {
namespace {

at::Tensor padded_targets(const data::TrainingBatch& batch) {
  // Few sizes make few graphs.
  constexpr unsigned kSmallestSize = 32;
  const unsigned longest = std::ranges::max(batch.target_lengths);
  const std::int64_t size = std::bit_ceil(std::max(longest, kSmallestSize));
  std::vector<int> padded(batch.target_lengths.size() * size);
  auto next = batch.targets.begin();
  for (std::size_t line = 0; line < batch.target_lengths.size(); ++line) {
    next = std::ranges::copy_n(next, batch.target_lengths[line], &padded[line * size]).in;
  }
  return at::tensor(padded).view({-1, size});
}

}  // namespace

DeviceBatch DeviceBatches::upload(const data::TrainingBatch& batch) {
  DeviceBatch host{model::pixels_of(batch.images), padded_targets(batch),
                   at::tensor(batch.target_lengths)};
  if (device_.is_cpu()) return host;
  DeviceBatch& slot = by_shape_[host.shape()];
  for (const auto member :
       {&DeviceBatch::pixels, &DeviceBatch::targets, &DeviceBatch::target_lengths}) {
    const at::Tensor& from = host.*member;
    at::Tensor& to = slot.*member;
    if (!to.defined()) to = from.new_empty(from.sizes(), from.options().device(device_));
    to.copy_(from.pin_memory(), /*non_blocking=*/true);
  }
  return slot;
}

}  // namespace crnn::app
