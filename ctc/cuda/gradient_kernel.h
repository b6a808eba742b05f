// A block per (sample, frame) writes scale * (softmax - posterior).
//
// The posteriors are normalised by the frame's own total, not by the likelihood, which cancels the
// rounding that the recursions have gathered. One thread sums all occurrences of a label, in
// order, so there are no atomics and the bits never vary.
#pragma once

#include "ctc/cuda/chunk.h"
#include "ctc/cuda/lane.h"
#include "ctc/cuda/workspace.h"

namespace crnn::ctc::cuda {

// The probability of all alignments through each state of one frame.
struct FrameLattice {
  const Pair* alphas;
  const Pair* betas;  // Of the reversed target.
  std::int64_t length;

  CRNN_DEVICE Wide blank(std::int64_t i) const {
    return multiply(alphas[i].blank, betas[length - i].blank);
  }

  CRNN_DEVICE Wide label(std::int64_t i) const {
    return i < length ? multiply(alphas[i].label, betas[length - 1 - i].label) : Wide::zero();
  }
};

template <class Element>
struct GradientKernel {
  Problem problem;
  Workspace workspace;
  Gradients gradients;

  template <class Lane>
  CRNN_DEVICE void operator()(Lane& lane) const {
    const std::int64_t row = lane.block();
    const std::int64_t n = row / problem.frames;
    const std::int64_t t = row % problem.frames;
    const Sample sample = workspace.samples[n];
    const Status status = workspace.status[n];
    Element* gradient = static_cast<Element*>(gradients.logits) + gradients.strides.row(t, n);
    if (t >= sample.frames || status != Status::ok) {
      const bool poisoned = t < sample.frames && status == Status::not_finite;
      fill_row(lane, gradient, poisoned ? kNaN : 0.0F);
      return;
    }

    const Element* logits = static_cast<const Element*>(problem.logits) + problem.strides.row(t, n);
    const Softmax softmax = workspace.softmax[row];
    const float scale = gradient_scale(problem, gradients, sample, n);
    const auto gradient_of = [&](Element logit, float posterior) {
      const float probability = expf(logit.widen() - softmax.max) * softmax.inverse_sum;
      return Element::from(scale * (probability - posterior));
    };
    const auto write = [&](std::int64_t c, float posterior) {
      gradient[c] = gradient_of(logits[c], posterior);
    };
    // The stores are always whole. So are the loads, if both rows are misaligned alike.
    for_each_chunk<Element>(lane, problem.classes, misalignment(gradient), [&](std::int64_t first) {
      Chunk<Element> chunk = load_chunk(logits, problem.classes, first);
      CRNN_UNROLL
      for (Element& element : chunk.elements) element = gradient_of(element, 0);
      store_chunk(gradient, problem.classes, first, chunk);
    });
    lane.barrier();  // Or those writes could land on top of the target's classes, written below.

    const FrameLattice lattice{workspace.alphas + row * workspace.width,
                               workspace.betas + row * workspace.width, sample.length};
    float top = kLowest;
    for (std::int64_t i = lane.thread(); i <= sample.length; i += lane.threads()) {
      top = fmaxf(top, fmaxf(lattice.blank(i).exponent, lattice.label(i).exponent));
    }
    top = block_max(lane, top);
    float in_blanks = 0;
    float in_labels = 0;
    for (std::int64_t i = lane.thread(); i <= sample.length; i += lane.threads()) {
      in_blanks += relative_to(lattice.blank(i), top);
      in_labels += relative_to(lattice.label(i), top);
    }
    in_blanks = block_sum(lane, in_blanks);
    const float total = in_blanks + block_sum(lane, in_labels);

    if (lane.thread() == 0) write(problem.blank, in_blanks / total);
    const Occurrence* occurrences = workspace.occurrences + n * workspace.width;
    for (std::int64_t i = lane.thread(); i < sample.length; i += lane.threads()) {
      if (!occurrences[i].is_first) continue;
      float in_class = 0;
      for (std::int64_t same = i; same < sample.length; same = occurrences[same].next) {
        in_class += relative_to(lattice.label(same), top);
      }
      write(workspace.labels[n * workspace.width + i], in_class / total);
    }
  }

  template <class Lane>
  CRNN_DEVICE void fill_row(Lane& lane, Element* gradient, float value) const {
    Chunk<Element> chunk;
    CRNN_UNROLL
    for (Element& element : chunk.elements) element = Element::from(value);
    for_each_chunk<Element>(lane, problem.classes, misalignment(gradient), [&](std::int64_t first) {
      store_chunk(gradient, problem.classes, first, chunk);
    });
  }
};

}  // namespace crnn::ctc::cuda
