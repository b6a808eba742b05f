#include "tests/ctc/support/gpu_backend.h"

#include <stdexcept>

#include <cuda_runtime_api.h>

#include "ctc/cuda/loss.h"
#include "tests/ctc/support/cases.h"

namespace crnn::ctc::testing {
namespace {

void require(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

class GpuBackend : public Backend {
 public:
  explicit GpuBackend(bool through_graph) : through_graph_(through_graph) {
    require(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  }
  GpuBackend(const GpuBackend&) = delete;
  GpuBackend& operator=(const GpuBackend&) = delete;

  ~GpuBackend() override {
    for (void* buffer : buffers_) cudaFree(buffer);
    cudaStreamDestroy(stream_);
  }

  void compute(const Problem& problem, const Outputs& outputs,
               const Gradients& gradients) override {
    void* workspace = poisoned(cuda::workspace_bytes(problem));
    if (through_graph_) require(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal));
    cuda::forward(problem, outputs, workspace, stream_);
    if (problem.with_gradient) cuda::backward(problem, gradients, workspace, stream_);
    if (through_graph_) replay_capture();
    require(cudaStreamSynchronize(stream_));
  }

  void* upload(const Bytes& bytes) override {
    if (bytes.empty()) return nullptr;
    void* buffer = reserve(bytes.size());
    overwrite(buffer, bytes);
    return buffer;
  }

  void* reserve(std::size_t size) override {
    void*& buffer = buffers_.emplace_back();
    require(cudaMalloc(&buffer, size));
    return buffer;
  }

  void overwrite(void* buffer, const Bytes& bytes) override {
    require(cudaMemcpyAsync(buffer, bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream_));
    require(cudaStreamSynchronize(stream_));
  }

  Bytes download(const void* buffer, std::size_t size) override {
    Bytes bytes(size);
    require(cudaMemcpy(bytes.data(), buffer, size, cudaMemcpyDeviceToHost));
    return bytes;
  }

 private:
  // Twice, as the second run starts from a used workspace.
  void replay_capture() {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    require(cudaStreamEndCapture(stream_, &graph));
    require(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    require(cudaGraphLaunch(executable, stream_));
    require(cudaGraphLaunch(executable, stream_));
    require(cudaStreamSynchronize(stream_));
    require(cudaGraphExecDestroy(executable));
    require(cudaGraphDestroy(graph));
  }

  bool through_graph_;
  cudaStream_t stream_ = nullptr;
  std::vector<void*> buffers_;
};

class HostLengthsBackend : public GpuBackend {
 public:
  HostLengthsBackend() : GpuBackend(false) {}

  bool checks_on_host() const override { return true; }

  void compute(const Problem& problem, const Outputs& outputs,
               const Gradients& gradients) override {
    const std::vector<std::int64_t> lengths(problem.batch, problem.frames);
    Problem mixed = problem;
    mixed.input_lengths = {lengths.data(), true};
    GpuBackend::compute(mixed, outputs, gradients);
  }
};

}  // namespace

std::string why_no_gpu() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error != cudaSuccess) return std::string("no usable GPU: ") + cudaGetErrorString(error);
  return count > 0 ? "" : "no GPU";
}

std::string gpu_name() {
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

std::unique_ptr<Backend> make_gpu_backend(bool through_graph) {
  return std::make_unique<GpuBackend>(through_graph);
}

Verdict check_host_lengths_are_refused() {
  Case input = ragged_batch();
  input.refusal = "input_lengths must be in GPU memory";
  HostLengthsBackend careless;
  const Verdict verdict = check(careless, input);
  GpuBackend careful(false);
  return verdict.failure.empty() ? check(careful, ragged_batch()) : verdict;
}

}  // namespace crnn::ctc::testing
