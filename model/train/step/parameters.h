#pragma once

#include "model/backends/torch/forward.h"
#include "model/distributed/ranks.h"
#include "model/train/optim/optimizer.h"

namespace crnn::model {

/// A network's tensors during training, and the sums that one step accumulates for them.
///
/// The sums are in one fp32 buffer, so that clipping is one operator and the ranks need one
/// all-reduce. It holds the gradients, then the batch norms' running statistics, then `outcome`.
class Parameters {
 public:
  Parameters(const Network& network, const Weights& weights, const std::vector<Part>& frozen,
             at::Device device, const WorkingOptions& working);

  /// The master weights, in fp32.
  const Tensors& values() const { return values_; }
  /// The tensors for the forward pass: `values`, or 16-bit copies of them in mixed precision on a
  /// GPU.
  const Tensors& working() const { return working_; }
  const std::vector<Parameter>& trained() const { return trained_; }

  const at::Tensor& gradients() const { return gradients_; }
  const at::Tensor& statistics() const { return statistics_; }
  /// Two values: the summed loss, and the number of infeasible samples.
  const at::Tensor& outcome() const { return outcome_; }

  /// Adds the gradients of `loss` x `scale`.
  void add_gradients(const at::Tensor& loss, const at::Tensor& scale) const;

  /// Copies this rank's batch-norm statistics into the buffer, and all-reduces the buffer.
  void sum_over(Ranks& ranks) const;

  /// Sets the batch norms' running statistics to their mean over the ranks, or if `finite` is
  /// false, back to their values before the step. Then refreshes the 16-bit copies and clears the
  /// sums.
  void finish_step(const at::Tensor& finite, int ranks) const;

 private:
  Tensors values_;
  Tensors working_;
  std::vector<Parameter> trained_;
  std::vector<at::Tensor> running_statistics_;
  /// The running statistics after the last finite step. They are kept for rolling back, because a
  /// forward pass overwrites them before the step is known to be finite.
  at::Tensor accepted_statistics_;
  at::Tensor sums_;
  at::Tensor gradients_;
  at::Tensor statistics_;
  at::Tensor outcome_;
};

}  // namespace crnn::model
