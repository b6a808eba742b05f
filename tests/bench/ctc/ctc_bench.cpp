// Times the CTC loss, forward and backward from fp32 logits, beside log_softmax and LibTorch's CTC,
// and on a GPU beside cuDNN's and a plain copy. OMP_NUM_THREADS sets the threads of all alike.
#include <array>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/_use_cudnn_ctc_loss.h>
#include <ATen/ops/ctc_loss.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/full.h>
#include <ATen/ops/randint.h>
#include <ATen/ops/randn.h>
#include <malloc.h>
#include <torch/cuda.h>
#include <torch/version.h>

#include "ctc/cpu/loss.h"
#include "ctc/torch/loss.h"
#include "tests/bench/ctc/ctc_timing.h"

namespace crnn::ctc::bench {
namespace {

struct Shape {
  std::int64_t frames;
  std::int64_t batch;
  std::int64_t classes;
  std::int64_t length;

  std::string name() const {
    return c10::str("(", frames, ", ", batch, ", ", classes, ", ", length, ")");
  }
};

constexpr std::array kShapes{Shape{149, 32, 80, 34}, Shape{150, 64, 28, 40},
                             Shape{400, 32, 200, 100}, Shape{150, 64, 5000, 20}};

// Every sample has the full lengths. Each loss gets them in the form that is fastest for it.
class Batch {
 public:
  Batch(const Shape& shape, at::Device device)
      : logits_(at::randn({shape.frames, shape.batch, shape.classes}, device).requires_grad_()),
        targets_(at::randint(1, shape.classes, {shape.batch, shape.length}, at::kLong).to(device)),
        cudnn_targets_(targets_.flatten().to(at::kCPU, at::kInt)),
        input_lengths_(at::full({shape.batch}, shape.frames, targets_.options())),
        target_lengths_(at::full({shape.batch}, shape.length, targets_.options())),
        host_input_lengths_(shape.batch, shape.frames),
        host_target_lengths_(shape.batch, shape.length) {
    if (device.is_cuda() && (reaches_cudnn(targets_) || !reaches_cudnn(cudnn_targets_))) {
      throw std::runtime_error("LibTorch does not choose between cuDNN and its own CTC as assumed");
    }
  }

  const at::Tensor& logits() const { return logits_; }

  // Each returns the gradient.
  at::Tensor ours() const {
    const LossOptions options{.reduction = Reduction::sum};
    return gradient_of(loss(logits_, targets_, input_lengths_, target_lengths_, options).value);
  }
  at::Tensor pytorch() const { return through_libtorch(targets_); }
  at::Tensor cudnn() const { return through_libtorch(cudnn_targets_); }

 private:
  bool reaches_cudnn(const at::Tensor& targets) const {
    return at::_use_cudnn_ctc_loss(logits_, targets, host_input_lengths_, host_target_lengths_, 0);
  }

  at::Tensor through_libtorch(const at::Tensor& targets) const {
    return gradient_of(at::ctc_loss(logits_.log_softmax(2), targets, host_input_lengths_,
                                    host_target_lengths_, 0, at::Reduction::Sum));
  }

  at::Tensor gradient_of(const at::Tensor& value) const {
    value.backward();
    return std::exchange(logits_.mutable_grad(), at::Tensor());
  }

  at::Tensor logits_;
  at::Tensor targets_;
  at::Tensor cudnn_targets_;  // LibTorch takes cuDNN's path only for concatenated int32.
  at::Tensor input_lengths_;
  at::Tensor target_lengths_;
  std::vector<std::int64_t> host_input_lengths_;
  std::vector<std::int64_t> host_target_lengths_;
};

// A time means nothing if the answers differ. The allowance is for their fp32 log space.
void require_agreement(const at::Tensor& ours, const at::Tensor& theirs, const char* name) {
  const auto difference = ours.sub(theirs).abs().max().item<double>();
  if (difference < 1e-2) return;
  throw std::runtime_error(c10::str("the gradient differs from ", name, "'s by ", difference));
}

void compare_on_cpu() {
  std::printf("LibTorch %s, %d threads, %s\n\n", TORCH_VERSION, at::get_num_threads(),
              cpu::instruction_sets().front().c_str());
  std::puts("| (T, N, C, L) | crnn, ms | PyTorch, ms | Ratio |\n|---|---|---|---|");
  for (const Shape& shape : kShapes) {
    const Batch batch(shape, at::kCPU);
    require_agreement(batch.ours(), batch.pytorch(), "PyTorch");
    const std::vector<double> seconds =
        time_in_turns({[&] { batch.ours(); }, [&] { batch.pytorch(); }}, [] {});
    std::printf("| %s | %.2f | %.1f | %.1f |\n", shape.name().c_str(), 1e3 * seconds[0],
                1e3 * seconds[1], seconds[1] / seconds[0]);
  }
}

void compare_on_gpu() {
  if (!torch::cuda::is_available()) throw std::runtime_error("LibTorch finds no GPU");
  std::printf("LibTorch %s\n\n", TORCH_VERSION);
  std::puts("| (T, N, C, L) | crnn, ms | PyTorch, ms | Ratio | cuDNN, ms | Ratio | Of a copy |");
  std::puts("|---|---|---|---|---|---|---|");
  for (const Shape& shape : kShapes) {
    const Batch batch(shape, at::kCUDA);
    require_agreement(batch.ours(), batch.pytorch(), "PyTorch");
    require_agreement(batch.ours(), batch.cudnn(), "cuDNN");
    const at::Tensor original = batch.logits().detach();
    const at::Tensor copy = at::empty_like(original);
    const std::vector<double> seconds =
        time_in_turns({[&] { batch.ours(); }, [&] { batch.pytorch(); }, [&] { batch.cudnn(); },
                       [&] { copy.copy_(original); }},
                      [] { torch::cuda::synchronize(); });
    // The loss must read the logits twice and write as much once; a copy reads and writes once.
    const double share_of_bandwidth = (3 / seconds[0]) / (2 / seconds[3]);
    std::printf("| %s | %.3f | %.3f | %.1f | %.3f | %.1f | %.0f%% |\n", shape.name().c_str(),
                1e3 * seconds[0], 1e3 * seconds[1], seconds[1] / seconds[0], 1e3 * seconds[2],
                seconds[2] / seconds[0], 100 * share_of_bandwidth);
  }
}

// As in the trainer. Otherwise each large tensor is mapped afresh, and page faults take the time.
void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
}

int run(const std::string& mode) {
  at::manual_seed(1);
  if (mode == "cpu") keep_freed_memory();
  if (mode == "cpu" || mode == "cpu-default-malloc") {
    compare_on_cpu();
  } else if (mode == "cuda") {
    compare_on_gpu();
  } else {
    std::fputs("usage: ctc_bench cpu|cpu-default-malloc|cuda\n", stderr);
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace crnn::ctc::bench

int main(int argc, char** argv) try {
  return crnn::ctc::bench::run(argc == 2 ? argv[1] : "");
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
