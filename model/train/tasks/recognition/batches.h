#pragma once

#include "model/train/task.h"
#include "model/train/tasks/recognition/plan.h"

namespace crnn::model {

/// Makes this rank's batches from the lines that `sampler` draws. `plan` must outlive the result.
BatchMaker batch_maker(const RecognitionPlan& plan, std::shared_ptr<const data::Sampler> sampler);

}  // namespace crnn::model
