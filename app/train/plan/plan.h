#pragma once

#include "app/train/plan/run_data.h"
#include "app/train/plan/schedule.h"
#include "model/read/reader.h"

namespace crnn::app {

/// Everything that is decided before the first step.
struct TrainingPlan {
  Config config;
  Compute compute;
  RunData data;
  std::shared_ptr<const data::Sampler> sampler;  ///< Of the labelled lines.
  std::vector<data::Draw> survey;                ///< A fair sample of the training lines.
  Schedule schedule;
  double peak_rate;
  double weight_decay;
  Progress progress;          ///< Where it starts.
  bool data_changed = false;  ///< Since the run was saved.

  /// For the validation and the teacher.
  model::ReadOptions read_options() const;
};

/// Settles each `auto` that depends on the data or the device. `saved` is where a resumed run
/// stopped. Throws InputError, also if the ranks' plans differ.
TrainingPlan make_plan(const Config& config, Compute compute, RunData data,
                       const std::optional<Progress>& saved);

}  // namespace crnn::app
