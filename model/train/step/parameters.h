#pragma once

#include "model/backends/torch/forward.h"
#include "model/distributed/ranks.h"
#include "model/train/optim/optimizer.h"

namespace crnn::model {

/// A network's tensors in training, and the sums that a step gathers for them.
///
/// The sums lie in one fp32 buffer, so that clipping is one operator and the ranks exchange one
/// message: the gradients, then the batch norms' statistics, then the outcome.
class Parameters {
 public:
  Parameters(const Network& network, const Weights& weights, const std::vector<Part>& frozen,
             at::Device device, const WorkingOptions& working);

  /// In fp32.
  const Tensors& values() const { return values_; }
  /// What the forward pass takes: the same, with 16-bit copies on a GPU.
  const Tensors& working() const { return working_; }
  const std::vector<Parameter>& trained() const { return trained_; }

  const at::Tensor& gradients() const { return gradients_; }
  const at::Tensor& statistics() const { return statistics_; }
  /// [2]: the loss, and the infeasible samples.
  const at::Tensor& outcome() const { return outcome_; }

  /// Adds the gradients of `loss` x `scale`.
  void add_gradients(const at::Tensor& loss, const at::Tensor& scale) const;

  /// Takes this rank's statistics, and replaces each sum by its total over the ranks.
  void sum_over(Ranks& ranks) const;

  /// Gives the norms the ranks' mean statistics, or unless `finite` those from before the step.
  /// Refreshes the 16-bit copies, and clears the sums.
  void finish_step(const at::Tensor& finite, int ranks) const;

 private:
  Tensors values_;
  Tensors working_;
  std::vector<Parameter> trained_;
  std::vector<at::Tensor> running_statistics_;
  /// A forward pass writes the running statistics before the step is known to be finite.
  at::Tensor accepted_statistics_;
  at::Tensor sums_;
  at::Tensor gradients_;
  at::Tensor statistics_;
  at::Tensor outcome_;
};

}  // namespace crnn::model
