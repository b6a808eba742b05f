// A block per (sample, frame) finds the softmax and gathers the L + 1 emissions that the lattice
// needs.
#pragma once

#include "ctc/cuda/chunk.h"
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

    const float max = row_max(lane, logits);
    const Softmax softmax{max, 1 / sum_of_exp(lane, logits, max)};
    if (lane.thread() == 0) workspace.softmax[row] = softmax;

    const std::int64_t* labels = workspace.labels + n * workspace.width;
    Wide* emissions = workspace.emissions + row * workspace.width;
    for (std::int64_t i = lane.thread(); i <= sample.length; i += lane.threads()) {
      emissions[i] = emission(logits[labels[i]].widen(), softmax);
    }
  }

  // This read comes from memory. A maximum is the same in any order, so the chunks follow the
  // row's address, and every row gets whole loads.
  template <class Lane>
  CRNN_DEVICE float row_max(Lane& lane, const Element* logits) const {
    float max = -kInfinity;
    for_each_chunk<Element>(lane, problem.classes, misalignment(logits), [&](std::int64_t first) {
      const Chunk<Element> chunk = load_chunk(logits, problem.classes, first);
      CRNN_UNROLL
      for (const Element logit : chunk.elements) max = fmaxf(max, logit.widen());
    });
    return block_max(lane, max) + 0.0F;  // The order may choose between -0 and +0. This is +0.
  }

  // This read comes from the cache. A sum's bits depend on its order, so the chunks start at class
  // 0 wherever the row lies. NaN, +inf or a row of -inf make the sum NaN.
  template <class Lane>
  CRNN_DEVICE float sum_of_exp(Lane& lane, const Element* logits, float max) const {
    // The largest class's 1 is kept apart, or the tiny terms after it would each be rounded away.
    float ones = 0;
    float rest = 0;
    for_each_chunk<Element>(lane, problem.classes, 0, [&](std::int64_t first) {
      const Chunk<Element> chunk = load_chunk(logits, problem.classes, first);
      CRNN_UNROLL
      for (const Element logit : chunk.elements) {
        const float x = logit.widen() - max;
        ones += x == 0 ? 1.0F : 0.0F;
        rest += x == 0 ? 0.0F : expf(x);
      }
    });
    return block_sum(lane, ones + rest);
  }
};

}  // namespace crnn::ctc::cuda
