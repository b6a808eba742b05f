#include "model/train/step/device_batch.h"

#include <ATen/ops/tensor.h>

namespace crnn::model {

Shape DeviceBatch::shape() const {
  Shape sizes = pixels.sizes().vec();
  for (const at::Tensor& target : targets)
    sizes.insert(sizes.end(), target.sizes().begin(), target.sizes().end());
  return sizes;
}

DeviceBatch DeviceBatches::upload(const Batch& batch) {
  DeviceBatch host{pixels_of(batch.images), {}};
  for (const Target& target : batch.targets) {
    const auto to_tensor = [](const auto& values) { return at::tensor(values); };
    host.targets.push_back(std::visit(to_tensor, target.values).view(target.shape));
  }
  if (device_.is_cpu()) return host;

  const auto copy = [&](const at::Tensor& from, at::Tensor& to) {
    if (!to.defined()) to = from.new_empty(from.sizes(), from.options().device(device_));
    to.copy_(from.pin_memory(), /*non_blocking=*/true);
  };
  DeviceBatch& slot = by_shape_[host.shape()];
  slot.targets.resize(host.targets.size());
  copy(host.pixels, slot.pixels);
  for (std::size_t i = 0; i < host.targets.size(); ++i) copy(host.targets[i], slot.targets[i]);
  return slot;
}

}  // namespace crnn::model
