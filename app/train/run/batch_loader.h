#pragma once

#include "app/train/plan/plan.h"
#include "data/base/prefetcher.h"
#include "data/batching/training_batch.h"

namespace crnn::app {

/// What one rank learns from in one step: a batch for each forward and backward pass.
using StepBatches = std::vector<data::TrainingBatch>;

/// Loads this rank's batches ahead of time, from the plan's first step on. `plan` must outlive it.
data::Prefetcher<StepBatches> load_batches(const TrainingPlan& plan);

}  // namespace crnn::app
