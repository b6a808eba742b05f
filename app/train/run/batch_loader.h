#pragma once

#include "app/train/plan/plan.h"
#include "data/base/prefetcher.h"
#include "data/batching/training_batch.h"

namespace crnn::app {

/// What one rank learns from in one step: a batch for each forward and backward pass.
using StepBatches = std::vector<data::TrainingBatch>;

using BatchStream = data::Prefetcher<StepBatches>;

/// Loads this rank's batches ahead of time, from `first_step` on. `plan` must outlive it.
std::unique_ptr<BatchStream> load_batches(const TrainingPlan& plan,
                                          std::shared_ptr<const data::Sampler> sampler,
                                          std::int64_t first_step);

}  // namespace crnn::app
