#pragma once

#include "model/read/reader.h"
#include "model/train/loop_plan.h"
#include "model/train/tasks/recognition/run_data.h"

namespace crnn::model {

/// Everything that is decided before the first step of training a recogniser.
struct RecognitionPlan {
  TrainingOptions options;
  LoopPlan loop;
  RunData data;
  std::shared_ptr<const data::Sampler> sampler;  ///< Of the labelled lines.
  std::vector<data::Draw> sample;                ///< A random sample of the training lines.

  /// For the validation and the teacher.
  ReadOptions read_options() const;
};

/// Settles each `auto` that depends on the data or the device. `saved` is where a resumed run
/// stopped. Throws InputError, also if the ranks' plans differ.
RecognitionPlan make_plan(const TrainingOptions& options, Compute compute, RunData data,
                          const std::optional<Progress>& saved);

}  // namespace crnn::model
