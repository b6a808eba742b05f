#include "model/network/tensors.h"

#include <ATen/ops/from_blob.h>
#include <ATen/ops/tensor.h>

namespace crnn {

Tensors to_tensors(const Weights& weights, at::Device device) {
  Tensors tensors;
  for (const auto& [name, array] : weights) {
    const at::Tensor tensor = at::tensor(array.values).view(array.shape).to(device);
    tensors[name] = tensor.clone(tensor.dim() == 4 ? at::MemoryFormat::ChannelsLast
                                                   : at::MemoryFormat::Contiguous);
  }
  return tensors;
}

Array to_array(const at::Tensor& tensor) {
  const at::Tensor dense = tensor.detach().to(at::kCPU, at::kFloat).contiguous();
  const float* values = dense.const_data_ptr<float>();
  return {dense.sizes().vec(), {values, values + dense.numel()}};
}

Weights to_weights(const Tensors& tensors) {
  Weights weights;
  for (const auto& [name, tensor] : tensors) weights[name] = to_array(tensor);
  return weights;
}

at::Tensor view_bytes(std::span<const std::uint8_t> bytes, at::IntArrayRef shape) {
  return at::from_blob(const_cast<std::uint8_t*>(bytes.data()), shape, at::kByte);
}

}  // namespace crnn
