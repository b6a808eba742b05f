#pragma once

#include <memory>

#include "model/device/compute.h"
#include "model/graph/tensor_list.h"
#include "model/train/optim/optimizer_options.h"
#include "model/train/step/batch.h"

namespace crnn::model {

class Loss;  // In loss.h, which needs LibTorch.

/// The totals of some steps, over all ranks.
struct StepTotals {
  double loss = 0;  ///< The reported loss, summed over the applied steps.
  std::int64_t applied = 0;
  /// Steps that were skipped for a NaN or an infinity. An fp16 overflow, which is how the loss
  /// scale finds its size, is skipped too but not counted.
  std::int64_t non_finite = 0;
  std::int64_t infeasible = 0;           ///< Samples that no output could have matched.
  std::int64_t non_finite_in_a_row = 0;  ///< Up to now, however long ago it began.
};

struct LearnerOptions {
  std::shared_ptr<const Loss> loss;
  OptimizerOptions optimizer = {};
  std::vector<Part> frozen = {};
  bool tune_kernels = false;  ///< Whether cuDNN times its kernels for each new shape of batch.
  Log log = {};
};

/// A network in training, with its optimiser. A skipped step changes neither.
class Learner {
 public:
  /// `weights` may have training layers.
  Learner(const Network& network, const Weights& weights, const LearnerOptions& options,
          const Compute& compute);
  ~Learner();

  /// One update from the mean gradient of every rank's samples. On a GPU, the `batches` must hold
  /// equally many.
  /// It never waits for the device: whether to clip or skip is decided there.
  void step(std::span<const Batch> batches, double lr);

  /// Of the steps since the last call. This waits for the device.
  StepTotals take_totals();

  /// Training layers included.
  Weights weights() const;

  /// The optimiser's state and the loss scale.
  Weights optimizer_state() const;
  /// Throws InputError if the state is another optimiser's, or for other parameters.
  void restore_optimizer_state(const Weights& state);

 private:
  struct State;  // Keeps LibTorch out of this header.
  std::unique_ptr<State> state_;
};

}  // namespace crnn::model
