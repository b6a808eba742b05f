// Which kernels run, in what order and geometry. `launch(kernel, blocks, threads)` is a real
// launch in loss.cu and an emulated one in the tests; `blocks` may be 0.
#pragma once

#include <algorithm>
#include <cstdint>

#include "ctc/cuda/elements.h"
#include "ctc/cuda/gradient_kernel.h"
#include "ctc/cuda/labels_kernel.h"
#include "ctc/cuda/lattice_kernel.h"
#include "ctc/cuda/reduce_kernel.h"
#include "ctc/cuda/softmax_kernel.h"

namespace crnn::ctc::cuda {

// The sanitizer runs shrink these, to reach strips and several warps with small inputs.
struct Geometry {
  int max_lattice_threads = kMaxThreads;
  int max_row_threads = 256;
  int classes_per_thread = 8;

  int lattice_threads(const Workspace& workspace) const {
    return whole_warps(workspace.width, max_lattice_threads);
  }

  // This sets the order of the sums, so it must not depend on how the targets are padded.
  int row_threads(const Problem& problem) const {
    return whole_warps(problem.classes / classes_per_thread, max_row_threads);
  }

  static int whole_warps(std::int64_t wanted, int limit) {
    const std::int64_t warps = std::max<std::int64_t>(1, (wanted + kWarp - 1) / kWarp);
    return static_cast<int>(std::min<std::int64_t>(warps * kWarp, limit));
  }
};

template <class Visit>
void with_element(Scalar type, Visit visit) {
  if (type == Scalar::fp32) visit(Fp32{});
  if (type == Scalar::bf16) visit(Bf16{});
  if (type == Scalar::fp16) visit(Fp16{});
}

template <class Launch>
void launch_forward(const Launch& launch, const Problem& problem, const Workspace& workspace,
                    const Outputs& outputs, const Geometry& geometry = {}) {
  const int lattice_threads = geometry.lattice_threads(workspace);
  launch(LabelsKernel{problem, workspace}, problem.batch, lattice_threads);
  with_element(problem.type, [&](auto element) {
    launch(SoftmaxKernel<decltype(element)>{problem, workspace}, problem.batch * problem.frames,
           geometry.row_threads(problem));
  });
  const LatticeKernel lattice{problem, workspace, outputs};
  launch(lattice, problem.batch * lattice.directions(), lattice_threads);
  if (problem.reduction != Reduction::none) {
    launch(ReduceKernel{problem, workspace, outputs}, 1, kWarp);
  }
}

template <class Launch>
void launch_backward(const Launch& launch, const Problem& problem, const Workspace& workspace,
                     const Gradients& gradients, const Geometry& geometry = {}) {
  with_element(problem.type, [&](auto element) {
    launch(GradientKernel<decltype(element)>{problem, workspace, gradients},
           problem.batch * problem.frames, geometry.row_threads(problem));
  });
}

}  // namespace crnn::ctc::cuda
