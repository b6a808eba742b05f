#pragma once

#include <memory>

#include "app/runtime/compute.h"
#include "data/batching/training_batch.h"

namespace crnn {

struct StepResult {
  enum class Outcome {
    applied,
    rescaled,    ///< Skipped: fp16 overflowed, which is how the loss scale finds its size.
    non_finite,  ///< Skipped: the loss or a gradient was NaN or infinite.
  };

  Outcome outcome = Outcome::applied;
  double loss = 0;     ///< Of the main head, for each character of the labels.
  int infeasible = 0;  ///< Lines with too few frames for their labels, which teach nothing.
};

/// A network in training, with its optimiser. A skipped step changes neither.
class Learner {
 public:
  /// `weights` may carry a scaffold. The second head is trained if it is there.
  Learner(const Architecture& architecture, const Weights& weights, const TrainConfig& config,
          const std::vector<Part>& frozen, const Compute& compute);
  ~Learner();

  StepResult step(const TrainingBatch& batch, double lr);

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
