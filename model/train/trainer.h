#pragma once

#include "model/train/loop_plan.h"
#include "model/train/run_folder.h"
#include "model/train/task.h"

namespace crnn::model {

struct TrainingResult {
  std::filesystem::path folder;
  std::filesystem::path best_model;
  Progress progress;
  Weights weights;  ///< After the last step, without training layers.
  /// Whether the `stop` callback ended the run. It is then saved, and can be resumed.
  bool stopped = false;
};

/// Trains a new run, with validation and saving, until the budget is spent, early stopping applies
/// or the caller stops it. The starting `weights` may have training layers.
TrainingResult start_training(Task& task, const LoopPlan& plan, const Weights& weights,
                              RunFolder& folder, const Callbacks& callbacks);

/// Like `start_training`, but continues a saved run. Throws InputError, before the folder is
/// touched, if the optimiser's state does not fit the plan.
TrainingResult resume_training(Task& task, const LoopPlan& plan, const RunState& saved,
                               RunFolder& folder, const Callbacks& callbacks);

}  // namespace crnn::model
