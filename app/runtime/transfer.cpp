#include "app/runtime/transfer.h"

#include <c10/core/Event.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#ifdef CRNN_CUDA
#include <c10/cuda/CUDAStream.h>
#endif

namespace crnn {

Uploader::Uploader(at::Device device) : device_(device) {
  if (device.is_cpu()) return;
  copies_ = c10::impl::VirtualGuardImpl(device.type()).getStreamFromGlobalPool(device);
}

at::Tensor Uploader::pinned(const at::Tensor& tensor) const {
  return copies_ ? tensor.pin_memory() : tensor;
}

at::Tensor Uploader::upload(const at::Tensor& tensor) const {
  if (!copies_) return tensor;
  const c10::StreamGuard on_copies(*copies_);
  at::Tensor uploaded = pinned(tensor).to(device_, tensor.scalar_type(), /*non_blocking=*/true);
  const c10::Stream compute = on_copies.original_stream();
  c10::Event arrived(device_.type());
  arrived.record(*copies_);
  arrived.block(compute);
  // Or the allocator would hand the memory to the next copy while this batch is still being read.
  uploaded.record_stream(compute);
  return uploaded;
}

void sum_over_ranks(Ranks& ranks, const at::Tensor& values) {
  if (ranks.size() == 1) return;
  const auto span_of = [](const at::Tensor& tensor) {
    return std::span(tensor.data_ptr<float>(), static_cast<std::size_t>(tensor.numel()));
  };
#ifdef CRNN_CUDA
  if (values.is_cuda() &&
      ranks.sum_on_card(span_of(values), c10::cuda::getCurrentCUDAStream().stream())) {
    return;
  }
#endif
  const at::Tensor on_host = values.cpu();
  ranks.sum(span_of(on_host));
  values.copy_(on_host);
}

}  // namespace crnn
