#pragma once

#include <memory>

#include "app/runtime/compute.h"
#include "data/batching/training_batch.h"
#include "model/families/network.h"

namespace crnn::app {

/// What some steps came to, over all ranks.
struct StepTotals {
  double loss = 0;  ///< Summed over the applied steps: the main head's, for each label character.
  std::int64_t applied = 0;
  /// Steps that were skipped for a NaN or an infinity. An fp16 overflow, which is how the loss
  /// scale finds its size, is skipped too but not counted.
  std::int64_t non_finite = 0;
  std::int64_t infeasible = 0;           ///< Lines with too few frames for their labels.
  std::int64_t non_finite_in_a_row = 0;  ///< Up to now, however long ago it began.
};

struct LearnerOptions {
  OptimizerConfig optimizer = {};
  double auxiliary_weight = 0;  ///< Of the second head's loss, if the weights have that head.
  std::vector<model::Part> frozen = {};
  bool tune_kernels = false;  ///< Whether cuDNN times its kernels for each new shape of batch.
};

/// A network in training, with its optimiser. A skipped step changes neither.
class Learner {
 public:
  /// `weights` may have training layers.
  Learner(const model::Network& network, const model::Weights& weights,
          const LearnerOptions& options, const Compute& compute);
  ~Learner();

  /// One update from the mean gradient of every rank's lines. On a GPU, the `batches` must hold
  /// equally many.
  /// It never waits for the device: whether to clip or skip is decided there.
  void step(std::span<const data::TrainingBatch> batches, double lr);

  /// Of the steps since the last call. This waits for the device.
  StepTotals take_totals();

  /// Training layers included.
  model::Weights weights() const;

  /// The optimiser's state and the loss scale.
  model::Weights optimizer_state() const;
  /// Throws InputError if the state is another optimiser's, or for other parameters.
  void restore_optimizer_state(const model::Weights& state);

 private:
  struct State;  // Keeps LibTorch out of this header.
  std::unique_ptr<State> state_;
};

}  // namespace crnn::app
