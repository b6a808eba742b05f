// A block per (sample, frame) finds the softmax and gathers the L + 1 emissions that the lattice
// needs.
#pragma once

#include "ctc/cuda/lane.h"
#include "ctc/cuda/workspace.h"

namespace crnn::ctc::cuda {

template <class Element>
struct SoftmaxKernel {
  Problem problem;
  Workspace workspace;

  template <class Lane>
  CRNN_DEVICE void operator()(Lane& lane) const {
    const std::int64_t row = lane.block();
    const std::int64_t n = row / problem.frames;
    const std::int64_t t = row % problem.frames;
    const Sample sample = workspace.samples[n];
    if (t >= sample.frames) return;
    const Element* logits = static_cast<const Element*>(problem.logits) + problem.strides.row(t, n);

    float max = -kInfinity;
    for (std::int64_t c = lane.thread(); c < problem.classes; c += lane.threads()) {
      max = fmaxf(max, logits[c].widen());
    }
    max = block_max(lane, max);
    // The second read comes from the cache. NaN, +inf or a row of -inf make the sum NaN.
    // The largest class's 1 is kept apart, or the tiny terms after it would each be rounded away.
    float ones = 0;
    float rest = 0;
    for (std::int64_t c = lane.thread(); c < problem.classes; c += lane.threads()) {
      const float x = logits[c].widen() - max;
      ones += x == 0 ? 1.0F : 0.0F;
      rest += x == 0 ? 0.0F : expf(x);
    }
    const Softmax softmax{max, 1 / block_sum(lane, ones + rest)};
    if (lane.thread() == 0) workspace.softmax[row] = softmax;

    const std::int64_t* labels = workspace.labels + n * workspace.width;
    Wide* emissions = workspace.emissions + row * workspace.width;
    for (std::int64_t i = lane.thread(); i <= sample.length; i += lane.threads()) {
      emissions[i] = emission(logits[labels[i]].widen(), softmax);
    }
  }
};

}  // namespace crnn::ctc::cuda
