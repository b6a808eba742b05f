#include "model/backends/torch/tensors.h"

#include <ATen/Parallel.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/tensor.h>

namespace crnn::model {

at::ScalarType scalar_type(Precision precision) {
  if (precision == Precision::fp32) return at::kFloat;
  return precision == Precision::bf16 ? at::kBFloat16 : at::kHalf;
}

Tensors to_tensors(const Weights& weights, at::Device device) {
  Tensors tensors;
  for (const auto& [name, array] : weights) {
    const at::Tensor tensor = upload(at::tensor(array.values).view(array.shape), device);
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

at::Tensor pixels_of(const data::ImageBatch& batch) {
  return at::from_blob(const_cast<std::uint8_t*>(batch.pixels.data()),
                       {std::ssize(batch.widths), batch.height, batch.width, batch.channels},
                       at::kByte);
}

at::Tensor upload(const at::Tensor& tensor, at::Device device) {
  if (device.is_cpu()) return tensor;
  // Only a copy from pinned memory is asynchronous.
  return tensor.pin_memory().to(device, tensor.scalar_type(), /*non_blocking=*/true);
}

kernels::Threads torch_threads() {
  // Always uses the whole of LibTorch's OpenMP team, because OpenMP destroys the threads that a
  // smaller team leaves out.
  const auto launch = [](int /*count*/, const std::function<void()>& work) {
#pragma omp parallel num_threads(at::get_num_threads())
    work();
  };
  return kernels::Threads(at::get_num_threads(), launch);
}

}  // namespace crnn::model
