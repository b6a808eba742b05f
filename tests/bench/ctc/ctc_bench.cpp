// Times the CTC loss, forward and backward from fp32 logits, beside its peers: log_softmax and
// LibTorch's CTC, a plain copy, and cuDNN's CTC. OMP_NUM_THREADS sets the threads of all alike.
#include <algorithm>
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
        host_target_lengths_(shape.batch, shape.length) {}

  const at::Tensor& logits() const { return logits_; }

  // Each returns the gradient.
  at::Tensor ours() const {
    const LossOptions options{.reduction = Reduction::sum};
    return gradient_of(loss(logits_, targets_, input_lengths_, target_lengths_, options).value);
  }
  at::Tensor pytorch() const { return through_libtorch(targets_); }
  at::Tensor cudnn() const { return through_libtorch(cudnn_targets_); }

  void require_path(bool through_cudnn) const {
    if (reaches_cudnn(through_cudnn ? cudnn_targets_ : targets_) == through_cudnn) return;
    throw std::runtime_error(through_cudnn ? "LibTorch does not hand this loss to cuDNN"
                                           : "LibTorch hands this loss to cuDNN");
  }

 private:
  bool reaches_cudnn(const at::Tensor& targets) const {
    return logits_.is_cuda() &&
           at::_use_cudnn_ctc_loss(logits_, targets, host_input_lengths_, host_target_lengths_, 0);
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
void require_agreement(const at::Tensor& ours, const at::Tensor& theirs) {
  const auto difference = ours.sub(theirs).abs().max().item<double>();
  if (difference < 1e-2) return;
  throw std::runtime_error(c10::str("the gradients differ by ", difference));
}

struct Peer {
  const char* argument;
  const char* name;
  const char* target;  // For the ratio on an H100.
  double work;         // What crnn does in one call, as a multiple of what the peer does.
  Work (*prepare)(const Batch&);
};

Work prepare_pytorch(const Batch& batch) {
  batch.require_path(false);
  require_agreement(batch.ours(), batch.pytorch());
  return [&batch] { batch.pytorch(); };
}

Work prepare_copy(const Batch& batch) {
  const at::Tensor original = batch.logits().detach();
  return [original, copy = at::empty_like(original)] { copy.copy_(original); };
}

Work prepare_cudnn(const Batch& batch) {
  batch.require_path(true);
  require_agreement(batch.ours(), batch.cudnn());
  return [&batch] { batch.cudnn(); };
}

// cuDNN is last, since a fault inside a kernel ends all use of the card by this process.
constexpr std::array kPeers{
    Peer{"pytorch", "PyTorch", "10", 1, prepare_pytorch},
    // The loss must read the logits twice and write as much once; a copy reads and writes once.
    Peer{"copy", "a copy", "0.7 on the last shape", 1.5, prepare_copy},
    Peer{"cudnn", "cuDNN", "3", 1, prepare_cudnn}};

// A peer that fails, or disagrees, costs this row alone.
bool print_row(const Shape& shape, const Peer& peer, at::Device device) try {
  const Batch batch(shape, device);
  const std::vector<double> seconds =
      time_in_turns({[&] { batch.ours(); }, peer.prepare(batch)}, [device] {
        if (device.is_cuda()) torch::cuda::synchronize();
      });
  std::printf("| %s | %s | %.3f | %.3f | %.2f | %s |\n", shape.name().c_str(), peer.name,
              1e3 * seconds[0], 1e3 * seconds[1], peer.work * seconds[1] / seconds[0],
              device.is_cuda() ? peer.target : "");
  return true;
} catch (const std::exception& error) {
  const std::string message = error.what();
  std::printf("| %s | %s | | | failed | |\n", shape.name().c_str(), peer.name);
  std::fprintf(stderr, "error: beside %s on %s: %s\n", peer.name, shape.name().c_str(),
               message.substr(0, message.find('\n')).c_str());
  return false;
}

bool compare(const std::vector<Peer>& peers, at::Device device) {
  std::printf("LibTorch %s, %d threads, %s\n\n", TORCH_VERSION, at::get_num_threads(),
              device.is_cuda() ? "CUDA" : cpu::instruction_sets().front().c_str());
  std::puts("| (T, N, C, L) | Peer | crnn, ms | Peer, ms | Ratio | H100 target |");
  std::puts("|---|---|---|---|---|---|");
  bool all_ran = true;
  for (const Peer& peer : peers) {
    for (const Shape& shape : kShapes) {
      all_ran = print_row(shape, peer, device) && all_ran;
      std::fflush(stdout);  // Or a crash would take the earlier rows with it.
    }
  }
  return all_ran;
}

// As in the trainer. Otherwise each large tensor is mapped afresh, and page faults take the time.
void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
}

int usage() {
  std::fputs("usage: ctc_bench cpu|cpu-default-malloc|cuda [pytorch|copy|cudnn]...\n", stderr);
  return 2;
}

int run(const std::string& mode, const std::vector<std::string>& names) {
  const bool on_gpu = mode == "cuda";
  if (!on_gpu && mode != "cpu" && mode != "cpu-default-malloc") return usage();
  std::vector<Peer> peers;
  for (const std::string& name : names) {
    const auto peer = std::ranges::find(kPeers, name, &Peer::argument);
    if (peer == kPeers.end()) return usage();
    peers.push_back(*peer);
  }
  if (peers.empty()) peers.assign(kPeers.begin(), on_gpu ? kPeers.end() : kPeers.begin() + 1);
  if (on_gpu && !torch::cuda::is_available()) throw std::runtime_error("LibTorch finds no GPU");
  if (mode == "cpu") keep_freed_memory();
  at::manual_seed(1);
  return compare(peers, on_gpu ? at::kCUDA : at::kCPU) ? 0 : 1;
}

}  // namespace
}  // namespace crnn::ctc::bench

int main(int argc, char** argv) try {
  if (argc < 2) return crnn::ctc::bench::usage();
  return crnn::ctc::bench::run(argv[1], {argv + 2, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
