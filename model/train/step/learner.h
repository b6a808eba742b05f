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
  /// Steps that were skipped because of a NaN or an infinity. Steps skipped for an fp16 overflow
  /// are not counted, since dynamic loss scaling causes those on purpose.
  std::int64_t non_finite = 0;
  /// Samples whose target the network cannot produce, such as a label with too few frames.
  std::int64_t infeasible = 0;
  /// The current streak of skipped steps, which may have begun before these totals.
  std::int64_t non_finite_in_a_row = 0;
};

struct LearnerOptions {
  std::shared_ptr<const Loss> loss;
  OptimizerOptions optimizer = {};
  std::vector<Part> frozen = {};
  bool tune_kernels = false;  ///< Whether cuDNN times its kernels for each new shape of batch.
  Log log = {};
};

/// A network in training, with its optimiser. A skipped step leaves both unchanged.
class Learner {
 public:
  /// `weights` may have training layers.
  Learner(const Network& network, const Weights& weights, const LearnerOptions& options,
          const Compute& compute);
  ~Learner();

  /// Makes one update from the mean gradient over the samples of all ranks. On a GPU, all `batches`
  /// must have the same size. This never waits for the device, since clipping and skipping are
  /// decided there.
  void step(std::span<const Batch> batches, double lr);

  /// Returns the totals since the last call, and resets them. This waits for the device.
  StepTotals take_totals();

  /// The current weights, including the training layers.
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
