#pragma once

#include "model/read/reader.h"
#include "model/train/loop_plan.h"
#include "model/train/tasks/recognition/run_data.h"

namespace crnn::model {

/// The final fit takes one step for so many of the run.
inline constexpr int kStepsPerFinalStep = 6;

/// Everything that is decided before the first step of training a recogniser.
struct RecognitionPlan {
  TrainingOptions options;
  LoopPlan loop;
  RunData data;
  std::shared_ptr<const data::Sampler> sampler;  ///< Draws batches of labelled lines.
  std::vector<data::Draw> sample;                ///< A random sample of the training lines.

  bool has_final_fit = false;

  /// The options for reading in validation, and by the teacher in self-training.
  ReadOptions read_options() const;
};

/// Resolves each `auto` that depends on the data or the device. `saved` is where a resumed run
/// stopped. Throws InputError, also if the ranks' plans differ.
RecognitionPlan make_plan(const TrainingOptions& options, Compute compute, RunData data,
                          const std::optional<Progress>& saved);

}  // namespace crnn::model
