#pragma once

#include "model/train/tasks/recognition/plan.h"
#include "model/train/trainer.h"

// What a run of recognition tells its user.

namespace crnn::model {

/// Says where a new run's weights come from. `asked` are the options before `with_start_chosen`.
void log_start(const TrainingOptions& asked, const TrainingOptions& chosen, const Log& log);

void log_plan(const RecognitionPlan& plan, const Log& log);

/// `symptom` is how it shows that the network is not learning.
void warn_of_stall(std::int64_t step, const std::string& symptom, const Log& log);

void log_summary(const RecognitionPlan& plan, const TrainingResult& result, const Log& log);

}  // namespace crnn::model
