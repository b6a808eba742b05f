#pragma once

#include <cstdint>

#include "data/dataset/split_unit.h"

namespace crnn::app {

/// How far a run has come.
struct Progress {
  std::int64_t step = 0;
  double seconds = 0;
  int batch_size = 0;      ///< Of one pass of one rank.
  int lines_per_step = 0;  ///< Of all passes and ranks.
  std::uint64_t data_fingerprint = 0;
  data::SplitUnit split_unit = data::SplitUnit::page;
  std::int64_t skipped_steps = 0;
  std::int64_t infeasible_lines = 0;
  double loss_sum = 0;  ///< Since the last row of metrics.
  std::int64_t loss_count = 0;

  std::int64_t validated_step = -1;  ///< Of the last validation; -1 before the first.
  double validated_seconds = 0;
  double validation_duration = 0;
  double last_cer = -1;
  double base_cer = -1;  ///< At step 0 of a fine-tune; otherwise -1.
  double best_cer = -1;
  std::int64_t best_step = -1;
  int validations_since_best = 0;
  double best_accuracy = -1;
  double best_norm_ed = -1;
};

}  // namespace crnn::app
