#pragma once

#include "model/train/callbacks.h"
#include "model/train/loop_plan.h"

// The log messages of a training run that do not depend on its task.

namespace crnn::model {

/// Logs the budget, the batch size, the optimiser and the device.
void log_loop_plan(const LoopPlan& plan, const Log& log);

/// Warns of each way in which the plan differs from the `saved` run, and says how it will go on.
void log_resumption(const LoopPlan& plan, const Progress& saved, const Log& log);

void log_validation(const Metrics& metrics, const Log& log);

void log_totals(const Progress& start, const Progress& end, double seconds_waiting, const Log& log);

}  // namespace crnn::model
