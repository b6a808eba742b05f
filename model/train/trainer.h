#pragma once

#include "model/train/loop_plan.h"
#include "model/train/run_folder.h"
#include "model/train/task.h"

namespace crnn::model {

struct TrainingResult {
  std::filesystem::path folder;
  std::filesystem::path best_model;
  Progress progress;
  Weights weights;       ///< After the last step, without training layers.
  bool stopped = false;  ///< By the `stop` callback. The run is saved, and can be resumed.
};

/// Steps, validates and saves until the budget, the patience or the caller ends the run. A new run
/// begins from `weights`, which may have training layers.
TrainingResult start_training(Task& task, const LoopPlan& plan, const Weights& weights,
                              RunFolder& folder, const Callbacks& callbacks);

/// The same for a saved run. Throws InputError, before the folder is touched, if the optimiser's
/// state does not fit the plan.
TrainingResult resume_training(Task& task, const LoopPlan& plan, const RunState& saved,
                               RunFolder& folder, const Callbacks& callbacks);

}  // namespace crnn::model
