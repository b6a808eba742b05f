// The per-sample rules that the CPU and CUDA kernels have in common.
#pragma once

#include <cmath>
#include <cstdint>

#include "ctc/problem.h"

namespace crnn::ctc {

// A sample's lengths once checked, and therefore safe to index with.
struct Sample {
  std::int64_t frames;
  std::int64_t length;
  Status status;  // What the lengths and labels alone reveal.
};

// A target longer than its input gets no lattice, but its frames are still searched for NaN.
CRNN_HOST_DEVICE inline Sample admit(std::int64_t frames, std::int64_t length) {
  if (length > frames) return {frames, 0, Status::infeasible};
  return {frames, length, Status::ok};
}

// softmax(x) = exp(x - max) * inverse_sum. Kept apart, the two lose nothing to a large max.
struct Softmax {
  float max;
  float inverse_sum;  // NaN where the frame has no softmax.
};

struct Outcome {
  float loss;
  Status status;
};

// Turns the lattice's log-likelihood (NaN if a frame had no softmax) into what is reported.
CRNN_HOST_DEVICE inline Outcome settle(const Sample& sample, double log_likelihood,
                                       bool zero_infinity) {
  if (sample.status == Status::bad_length || sample.status == Status::bad_label) {
    return {kNaN, sample.status};
  }
  if (std::isnan(log_likelihood)) return {kNaN, Status::not_finite};
  if (sample.status == Status::infeasible || std::isinf(log_likelihood)) {
    return {zero_infinity ? 0.0F : kInfinity, Status::infeasible};
  }
  // Rounding can lift a probability of 1 just above it.
  return {log_likelihood < 0 ? static_cast<float>(-log_likelihood) : 0.0F, Status::ok};
}

// What a sample's loss is divided by on its way into the reduced loss.
CRNN_HOST_DEVICE inline float divisor(const Problem& problem, const Sample& sample) {
  if (problem.reduction != Reduction::mean) return 1;
  return static_cast<float>(problem.batch * (sample.length > 0 ? sample.length : 1));
}

CRNN_HOST_DEVICE inline float gradient_scale(const Problem& problem, const Gradients& gradients,
                                             const Sample& sample, std::int64_t n) {
  return gradients.upstream[problem.reduction == Reduction::none ? n : 0] /
         divisor(problem, sample);
}

// The mean of no samples is NaN, as in PyTorch.
CRNN_HOST_DEVICE inline float finish_reduction(const Problem& problem, double sum) {
  return problem.reduction == Reduction::mean && problem.batch == 0 ? kNaN
                                                                    : static_cast<float>(sum);
}

}  // namespace crnn::ctc
