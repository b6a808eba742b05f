#pragma once

#include "app/train/learner.h"
#include "app/train/run_data.h"
#include "app/train/run_folder.h"
#include "app/train/schedule.h"

namespace crnn {

/// Everything that is decided before the first step.
struct TrainingPlan {
  Config config;
  Compute compute;
  RunData data;
  Schedule schedule;
  double peak_rate;
  Progress progress;  ///< Where it starts.
};

/// The loop: steps, validates and saves until the budget, the patience or a signal ends it.
/// Gives the exit code.
int train(const TrainingPlan& plan, const Sampler& sampler, Learner& learner, RunFolder& folder);

}  // namespace crnn
