#pragma once

#include "app/config/config.h"
#include "app/train/plan/progress.h"

namespace crnn::app {

/// When a run ends, when it validates, and how its rate moves, from its steps and seconds so far.
class Schedule {
 public:
  /// `epoch_size` is 0 if every source is endless; then a budget in epochs is an InputError.
  Schedule(const TrainConfig& config, std::uint64_t epoch_size, int lines_per_step);

  /// The share of the budget that is spent. The run is over at 1.
  double progress(std::int64_t step, double seconds) const;

  /// The share of the peak rate for the step that follows: a linear rise, a plateau, a linear fall.
  double rate_factor(std::int64_t step, double seconds) const;

  /// Whether the run is long enough to win back the time that cuDNN takes to tune its kernels.
  bool is_long() const;

  bool validation_due(const Progress& now) const;

  /// Given the seconds since the last save, and how many it took.
  bool save_due(double elapsed, double last_duration) const;

  /// `2000 steps`, `5 minutes`, or both.
  std::string describe() const;

 private:
  TrainConfig config_;
  std::optional<std::int64_t> steps_;
  std::optional<double> seconds_;
};

}  // namespace crnn::app
