#pragma once

#include <cstdint>

#include "ctc/cuda/wide.h"
#include "ctc/sample.h"

namespace crnn::ctc::cuda {

// A lattice row has L + 1 pairs: pair i is the blank before label i, and label i itself. The last
// pair's label does not exist.
struct alignas(16) Pair {
  Wide blank;
  Wide label;
};

// Chains the positions of a target that hold the same label.
struct Occurrence {
  std::int64_t next;  // The target's length where there is none.
  bool is_first;
};

// What the kernels pass on to each other. W is `width`.
struct Workspace {
  std::int64_t width;       // Pairs in the longest row.
  Sample* samples;          // [N]
  Status* status;           // [N]: the final one
  std::int64_t* labels;     // [N, W]: L labels, then the blank
  Softmax* softmax;         // [N, T]
  Wide* emissions;          // [N, T, W]: the softmax at `labels`
  Wide* strip_edges;        // [N, direction, 2, T + 1]: see LatticeKernel
  Occurrence* occurrences;  // [N, W], with_gradient only
  Pair* alphas;             // [N, T, W], with_gradient only; includes the frame's emission
  Pair* betas;              // the same for the reversed target, but before the frame's emission

  // An Allocator is like Arena. The sanitizer runs use one that keeps the arrays apart.
  template <class Allocator>
  Workspace(const Problem& problem, Allocator& allocator) : width(problem.label_capacity() + 1) {
    const std::int64_t batch = problem.batch;
    const std::int64_t cells = batch * problem.frames * width;
    const bool both_ways = problem.with_gradient;
    samples = allocator.template take<Sample>(batch);
    status = allocator.template take<Status>(batch);
    labels = allocator.template take<std::int64_t>(batch * width);
    softmax = allocator.template take<Softmax>(batch * problem.frames);
    emissions = allocator.template take<Wide>(cells);
    strip_edges = allocator.template take<Wide>(batch * (both_ways ? 4 : 2) * (problem.frames + 1));
    occurrences = allocator.template take<Occurrence>(both_ways ? batch * width : 0);
    alphas = allocator.template take<Pair>(both_ways ? cells : 0);
    betas = allocator.template take<Pair>(both_ways ? cells : 0);
  }
};

}  // namespace crnn::ctc::cuda
