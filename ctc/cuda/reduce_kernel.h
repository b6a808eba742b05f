// One block sums the samples' losses, in a fixed order.
#pragma once

#include "ctc/cuda/lane.h"
#include "ctc/cuda/workspace.h"

namespace crnn::ctc::cuda {

struct ReduceKernel {
  Problem problem;
  Workspace workspace;
  Outputs outputs;

  template <class Lane>
  CRNN_DEVICE void operator()(Lane& lane) const {
    double sum = 0;
    for (std::int64_t n = lane.thread(); n < problem.batch; n += lane.threads()) {
      sum += static_cast<double>(outputs.losses[n]) / divisor(problem, workspace.samples[n]);
    }
    sum = block_sum(lane, sum);
    if (lane.thread() == 0) *outputs.reduced = finish_reduction(problem, sum);
  }
};

}  // namespace crnn::ctc::cuda
