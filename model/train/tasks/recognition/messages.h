#pragma once

#include "model/train/tasks/recognition/plan.h"
#include "model/train/trainer.h"

// The log messages that are specific to training a recogniser.

namespace crnn::model {

/// Says where a new run's weights come from. `asked` are the options before `with_start_chosen`.
void log_start(const TrainingOptions& asked, const TrainingOptions& chosen, const Log& log);

void log_plan(const RecognitionPlan& plan, const Log& log);

/// Warns that the network is not learning. `symptom` describes the evidence.
void warn_of_stall(std::int64_t step, const std::string& symptom, const Log& log);

void log_summary(const RecognitionPlan& plan, const TrainingResult& result, bool had_final_fit,
                 const Log& log);

}  // namespace crnn::model
