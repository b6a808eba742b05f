#include "ctc/torch/device.h"

#include <stdexcept>

#ifdef CRNN_CTC_CUDA
#include <c10/cuda/CUDAStream.h>

#include "ctc/cuda/loss.h"
#endif

namespace crnn::ctc::device {

#ifdef CRNN_CTC_CUDA

void require_kernels(c10::Device device) {
  if (device.is_cuda()) return;
  throw std::invalid_argument("CTC loss: logits are on " + device.str() +
                              ", but there are kernels only for the CPU and CUDA");
}

std::size_t workspace_bytes(const Problem& problem) {
  return cuda::workspace_bytes(problem);
}

void forward(const Problem& problem, const Outputs& outputs, void* workspace) {
  cuda::forward(problem, outputs, workspace, c10::cuda::getCurrentCUDAStream());
}

void backward(const Problem& problem, const Gradients& gradients, const void* workspace) {
  cuda::backward(problem, gradients, workspace, c10::cuda::getCurrentCUDAStream());
}

#else

void require_kernels(c10::Device device) {
  throw std::invalid_argument("CTC loss: logits are on " + device.str() +
                              ", but this build has only the CPU kernels (CRNN_CUDA is OFF)");
}

std::size_t workspace_bytes(const Problem&) {
  throw std::logic_error("CTC loss: this build has no device kernels");
}

void forward(const Problem&, const Outputs&, void*) {
  throw std::logic_error("CTC loss: this build has no device kernels");
}

void backward(const Problem&, const Gradients&, const void*) {
  throw std::logic_error("CTC loss: this build has no device kernels");
}

#endif

}  // namespace crnn::ctc::device
