// Prints the loss of two frames of five classes, and then its gradient.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "ctc/cpu/loss.h"
#ifdef CRNN_CTC_CUDA
#include "ctc/cuda/loss.h"
#endif

namespace ctc = crnn::ctc;

int main() {
  const std::vector<float> logits{0.1F, 0.6F, 0.1F, 0.1F, 0.1F, 0.1F, 0.1F, 0.6F, 0.1F, 0.1F};
  const std::vector<std::int64_t> target{1, 2};
  const std::int64_t length = 2;
  const ctc::Problem problem{.frames = 2,
                             .batch = 1,
                             .classes = 5,
                             .logits = logits.data(),
                             .strides = {.frame = 5, .sample = 5},
                             .targets = {target.data()},
                             .target_extent = length,
                             .input_lengths = {&length},
                             .target_lengths = {&length},
                             .max_target_length = length,
                             .reduction = ctc::Reduction::none};

  std::vector<std::byte> workspace(ctc::cpu::workspace_bytes(problem));
  float loss = 0;
  ctc::Status status{};
  ctc::cpu::forward(problem, {&loss, &status}, workspace.data());
  const float upstream = 1;
  std::vector<float> gradient(logits.size());
  ctc::cpu::backward(problem, {&upstream, gradient.data(), problem.strides}, workspace.data());

  std::printf("%f\n", loss);
  for (const float value : gradient) std::printf("%f\n", value);
#ifdef CRNN_CTC_CUDA
  std::fprintf(stderr, "a GPU would need %zu bytes\n", ctc::cuda::workspace_bytes(problem));
#endif
}
