// In place of the files that call CUDA itself. The linker takes these first, and then has no use
// for the libraries' own.

#include <cstdlib>

#include "ctc/cpu/loss.h"
#include "ctc/torch/device.h"
#include "model/device/torch/choose_card.h"
#include "model/train/step/cuda_graph.h"
#include "tests/stand_in/device.h"

namespace crnn::model {

std::optional<ChosenCard> choose_card(const std::string& /*asked*/, const Ranks& /*ranks*/,
                                      const Log& /*log*/) {
  return {{stand_in::kDevice, Precision::bf16}};
}

std::function<void()> capture_graph(const std::function<void()>& work) {
  return stand_in::capture([&] {
    work();
    if (std::getenv("STAND_IN_CAPTURE_FAILS") != nullptr) stand_in::synchronize();
  });
}

}  // namespace crnn::model

namespace crnn::ctc::device {

void require_kernels(c10::Device /*device*/) {}

std::size_t workspace_bytes(const Problem& problem) {
  return cpu::workspace_bytes(problem);
}

void forward(const Problem& problem, const Outputs& outputs, void* workspace) {
  constexpr int kCudaKernels = 4;
  stand_in::launch([=] { cpu::forward(problem, outputs, workspace); }, kCudaKernels);
}

void backward(const Problem& problem, const Gradients& gradients, const void* workspace) {
  stand_in::launch([=] { cpu::backward(problem, gradients, workspace); });
}

}  // namespace crnn::ctc::device
