// The only code that touches CUDA itself: the Lane of intrinsics, the launch and its checks.
#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>

#include <cuda_runtime.h>

#include "ctc/arena.h"
#include "ctc/cuda/loss.h"
#include "ctc/cuda/pipeline.h"

namespace crnn::ctc::cuda {
namespace {

struct DeviceLane {
  std::int64_t first_block;
  SharedMemory& memory;

  __device__ std::int64_t block() const { return first_block + blockIdx.x; }
  __device__ int thread() const { return static_cast<int>(threadIdx.x); }
  __device__ int threads() const { return static_cast<int>(blockDim.x); }
  __device__ void barrier() const { __syncthreads(); }
  __device__ SharedMemory& shared() const { return memory; }

  template <class T>
  __device__ T shuffle(T value, int source) const {
    return __shfl_sync(0xFFFFFFFF, value, source);
  }
};

template <class Kernel>
__global__ void __launch_bounds__(kMaxThreads) run(const Kernel kernel, std::int64_t first_block) {
  __shared__ SharedMemory memory;
  DeviceLane lane{first_block, memory};
  kernel(lane);
}

void check(cudaError_t error, const std::string& action) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // Now that it is reported, it must not surface in someone else's call.
  std::string message = "CTC loss: " + action + " failed: " + cudaGetErrorString(error);
  if (error == cudaErrorNoKernelImageForDevice) {
    message += "\n  rebuild with this card's architecture in CMAKE_CUDA_ARCHITECTURES";
  }
  throw std::runtime_error(message);
}

struct DeviceLaunch {
  cudaStream_t stream;

  template <class Kernel>
  void operator()(Kernel kernel, std::int64_t blocks, int threads) const {
    constexpr std::int64_t kMaxGrid = 0x7FFFFFFF;
    for (std::int64_t first = 0; first < blocks; first += kMaxGrid) {
      const dim3 grid(static_cast<unsigned>(std::min(blocks - first, kMaxGrid)));
      void* arguments[] = {&kernel, &first};
      check(cudaLaunchKernel(run<Kernel>, grid, dim3(threads), arguments, 0, stream),
            "launching a kernel");
    }
  }
};

// A host pointer would otherwise fault inside a kernel, and take the CUDA context with it.
void check_reachable(const char* name, const void* pointer, bool is_used) {
  if (!is_used) return;
  cudaPointerAttributes attributes{};
  if (pointer != nullptr) {
    check(cudaPointerGetAttributes(&attributes, pointer), "locating an argument");
  }
  if (pointer == nullptr || attributes.type == cudaMemoryTypeUnregistered) {
    throw std::invalid_argument(std::string("CTC loss: ") + name +
                                " must be in GPU memory, not in host memory or null");
  }
}

Workspace lay_out(const Problem& problem, const void* memory) {
  check_reachable("workspace", memory, problem.batch > 0);
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(memory) % alignof(Pair);
  if (offset != 0) {
    throw std::invalid_argument("CTC loss: the workspace starts " + std::to_string(offset) +
                                " bytes past a multiple of " + std::to_string(alignof(Pair)));
  }
  Arena arena(const_cast<void*>(memory));
  return {problem, arena};
}

}  // namespace

std::size_t workspace_bytes(const Problem& problem) {
  check_sizes(problem);
  return bytes_for<Workspace>(problem);
}

void forward(const Problem& problem, const Outputs& outputs, void* workspace, cudaStream_t stream) {
  check_sizes(problem);
  const bool has_samples = problem.batch > 0;
  check_reachable("logits", problem.logits, has_samples && problem.frames > 0);
  check_reachable("targets", problem.targets.data, has_samples && problem.target_extent > 0);
  check_reachable("input_lengths", problem.input_lengths.data, has_samples);
  check_reachable("target_lengths", problem.target_lengths.data, has_samples);
  check_reachable("losses", outputs.losses, has_samples);
  check_reachable("status", outputs.status, has_samples);
  check_reachable("the reduced loss", outputs.reduced, problem.reduction != Reduction::none);
  launch_forward(DeviceLaunch{stream}, problem, lay_out(problem, workspace), outputs);
}

void backward(const Problem& problem, const Gradients& gradients, const void* workspace,
              cudaStream_t stream) {
  check_backward(problem);
  const bool has_rows = problem.batch > 0 && problem.frames > 0;
  check_reachable("logits", problem.logits, has_rows);
  check_reachable("the upstream gradient", gradients.upstream, has_rows);
  check_reachable("the logits' gradient", gradients.logits, has_rows);
  launch_backward(DeviceLaunch{stream}, problem, lay_out(problem, workspace), gradients);
}

}  // namespace crnn::ctc::cuda
