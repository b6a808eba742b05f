#pragma once

#include <memory>

#include "app/runtime/compute.h"
#include "data/batching/training_batch.h"

namespace crnn {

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

/// A network in training, with its optimiser. A skipped step changes neither.
class Learner {
 public:
  /// `weights` may carry a scaffold. The second head is trained if it is there.
  Learner(const Architecture& architecture, const Weights& weights, const TrainConfig& config,
          const std::vector<Part>& frozen, const Compute& compute);
  ~Learner();

  /// One update from the mean gradient of every rank's `batches`, which hold equally many lines.
  /// It never waits for the device: whether to clip or skip is decided there.
  void step(std::span<const TrainingBatch> batches, double lr);

  /// Of the steps since the last call. This waits for the device.
  StepTotals take_totals();

  /// As they are trained, scaffold included.
  Weights weights() const;

  /// The optimiser's state and the loss scale.
  Weights optimizer_state() const;
  /// Throws InputError if the state is another optimiser's, or for other parameters.
  void restore_optimizer_state(const Weights& state);

 private:
  struct State;  // Keeps LibTorch out of this header.
  std::unique_ptr<State> state_;
};

}  // namespace crnn
