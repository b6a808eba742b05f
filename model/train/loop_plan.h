#pragma once

#include "model/train/run_state.h"
#include "model/train/schedule.h"

namespace crnn::model {

/// All that the trainer needs beside the task, with nothing left as `auto`.
struct LoopPlan {
  LoopOptions options;  ///< Its optimiser's rate and weight decay must be set.
  Compute compute;
  Schedule schedule;
  Progress progress;       ///< Where it starts, with the batch size and the data's fingerprint.
  std::string start = {};  ///< The model that the run began from, or empty for random weights.
  std::vector<Part> frozen = {};
  int loader_threads = 1;
  std::string config = {};  ///< The text for config.yaml.

  double peak_rate() const { return options.optimizer.lr.value(); }
};

}  // namespace crnn::model
