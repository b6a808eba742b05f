#pragma once

#include "model/train/callbacks.h"
#include "model/train/loop_plan.h"

// What any run tells its user, whatever its task.

namespace crnn::model {

/// The budget, the batches, the optimiser and the device.
void log_loop_plan(const LoopPlan& plan, const Log& log);

/// Warns of each way in which the plan differs from the `saved` run, and says how it will go on.
void log_resumption(const LoopPlan& plan, const Progress& saved, const Log& log);

void log_validation(const Metrics& metrics, const Log& log);

void log_totals(const Progress& start, const Progress& end, double seconds_waiting, const Log& log);

}  // namespace crnn::model
