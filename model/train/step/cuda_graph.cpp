#include "model/train/step/cuda_graph.h"

#include <memory>
#include <stdexcept>

#ifdef CRNN_CUDA
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAStream.h>
#include <c10/util/ScopeExit.h>
#endif

namespace crnn::model {

#ifdef CRNN_CUDA

// This calls CUDA directly, because at::cuda::CUDAGraph is in libtorch_cuda. The program does not
// link that library, so that it starts quickly without a card.
std::function<void()> capture_graph(const std::function<void()>& work) {
  namespace allocator = c10::cuda::CUDACachingAllocator;
  // LibTorch numbers its own pools from 1. This one is kept until the process ends.
  constexpr c10::MempoolId_t kPool{0, 1ULL << 62};
  const c10::cuda::CUDAStream stream = c10::cuda::getCurrentCUDAStream();

  // Memory from the usual pool would be handed to others while the graph still uses it.
  allocator::beginAllocateToPool(stream.device_index(), kPool,
                                 [stream](cudaStream_t used) { return used == stream.stream(); });
  const auto leave_pool =
      c10::make_scope_exit([&] { allocator::endAllocateToPool(stream.device_index(), kPool); });

  cudaGraph_t graph = nullptr;
  const auto destroy_graph = c10::make_scope_exit([&] {
    if (graph != nullptr) cudaGraphDestroy(graph);
  });
  // Relaxed, since autograd launches the backward pass from a thread of its own.
  C10_CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  try {
    work();
  } catch (...) {
    // The stream must leave capture, and its error must not surface in a later call.
    cudaStreamEndCapture(stream, &graph);
    cudaGetLastError();
    throw;
  }
  C10_CUDA_CHECK(cudaStreamEndCapture(stream, &graph));

  cudaGraphExec_t instance = nullptr;
  C10_CUDA_CHECK(cudaGraphInstantiateWithFlags(&instance, graph, 0));
  const std::shared_ptr<CUgraphExec_st> executable(instance, cudaGraphExecDestroy);
  return [executable, stream] { C10_CUDA_CHECK(cudaGraphLaunch(executable.get(), stream)); };
}

#else

std::function<void()> capture_graph(const std::function<void()>& /*work*/) {
  throw std::runtime_error("this build has no CUDA support");
}

#endif

}  // namespace crnn::model
