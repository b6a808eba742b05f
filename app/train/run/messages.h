#pragma once

#include "app/eval/evaluate.h"
#include "app/train/plan/plan.h"
#include "app/train/run/run_folder.h"

// What a run tells its user.

namespace crnn::app {

void log_plan(const TrainingPlan& plan);

/// Warns of each way in which a resumed run differs from the `saved` one.
void log_changes(const TrainingPlan& plan, const RunState& state, const RunFolder& folder);

void log_validation(const Progress& progress, const Evaluation& evaluation,
                    std::optional<double> loss);

/// `symptom` is how it shows that the network is not learning.
void warn_of_stall(std::int64_t step, const std::string& symptom);

void log_summary(const TrainingPlan& plan, const Progress& progress, double seconds_waiting,
                 const RunFolder& folder);

}  // namespace crnn::app
