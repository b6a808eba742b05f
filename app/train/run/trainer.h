#pragma once

#include "app/train/plan/plan.h"
#include "app/train/run/run_folder.h"
#include "app/train/step/learner.h"

namespace crnn::app {

/// Steps, validates and saves until the budget, the patience or a signal ends the run. Gives the
/// exit code.
int run_training_loop(const TrainingPlan& plan, Learner& learner, Teacher teacher,
                      RunFolder& folder);

}  // namespace crnn::app
