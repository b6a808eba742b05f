#pragma once

#include "model/train/run_state.h"
#include "model/train/schedule.h"

namespace crnn::model {

/// Everything that the trainer needs besides the task, with every `auto` resolved.
struct LoopPlan {
  LoopOptions options;  ///< The learning rate and the weight decay must be set.
  Compute compute;
  Schedule schedule;
  /// The initial progress, with the batch size and the data's fingerprint set.
  Progress progress;
  std::string start = {};  ///< The model that the run began from, or empty for random weights.
  std::vector<Part> frozen = {};
  int loader_threads = 1;
  /// Whether a later model with the same score replaces the best. A coarse score ties often.
  bool later_wins_ties = false;
  std::string config = {};  ///< The text for config.yaml.

  double peak_rate() const { return options.optimizer.lr.value(); }
};

/// Throws InputError past the limit.
int samples_per_step(int batch_size, int accumulate, int ranks);

/// Throws InputError if the ranks differ in their data, step or device. They would hang, or add
/// gradients that do not belong together.
void require_same_on_all_ranks(const Compute& compute, const Progress& progress);

}  // namespace crnn::model
