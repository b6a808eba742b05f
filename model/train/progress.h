#pragma once

#include <cstdint>

namespace crnn::model {

/// How far a run has come. Each `*_error` member is the task's `Score::error`, or -1 while there is
/// none.
struct Progress {
  std::int64_t step = 0;
  double seconds = 0;
  int batch_size = 0;        ///< For one rank, before gradient accumulation.
  int samples_per_step = 0;  ///< Over all ranks and accumulated batches.
  std::uint64_t data_fingerprint = 0;
  std::int64_t skipped_steps = 0;
  std::int64_t infeasible_samples = 0;
  double loss_sum = 0;  ///< Since the last row of metrics.
  std::int64_t loss_count = 0;

  std::int64_t validated_step = -1;  ///< The step of the last validation, or -1 before the first.
  double validated_seconds = 0;
  double validation_duration = 0;
  double last_error = -1;
  double initial_error = -1;  ///< At step 0 of a fine-tune.
  double best_error = -1;
  std::int64_t best_step = -1;
  int validations_since_best = 0;
};

}  // namespace crnn::model
