#pragma once

#include "model/train/options.h"
#include "model/train/progress.h"

namespace crnn::model {

/// When a run ends, when it validates, and how its rate moves, from its steps and seconds so far.
class Schedule {
 public:
  /// `epoch_size` is 0 if every source is endless; then a budget in epochs is an InputError.
  Schedule(const LoopOptions& options, std::uint64_t epoch_size, int samples_per_step);

  /// The fraction of the budget that is spent. The run is over at 1.
  double progress(std::int64_t step, double seconds) const;

  /// The fraction of the peak rate for the step that follows: a linear rise, a plateau, a linear
  /// fall.
  double rate_factor(std::int64_t step, double seconds) const;

  /// Whether the run is long enough to win back the time that cuDNN takes to tune its kernels.
  bool is_long() const;

  bool validation_due(const Progress& now) const;

  /// Given the seconds since the last save, and how many it took.
  bool save_due(double elapsed, double last_duration) const;

  /// `2000 steps`, `5 minutes`, or both.
  std::string describe() const;

 private:
  LoopOptions options_;
  std::optional<std::int64_t> steps_;
  std::optional<double> seconds_;
};

}  // namespace crnn::model
