#pragma once

#include "model/train/options.h"
#include "model/train/progress.h"

namespace crnn::model {

/// Decides when a run ends, when it validates and saves, and what its learning rate is, from the
/// steps and seconds so far.
class Schedule {
 public:
  /// `epoch_size` is 0 if every source is endless; then a budget in epochs is an InputError.
  /// `reserved` is the fraction of the minutes that is kept for work after the last step.
  Schedule(const LoopOptions& options, std::uint64_t epoch_size, int samples_per_step,
           double reserved = 0);

  /// The fraction of the budget that is spent. The run is over at 1.
  double progress(std::int64_t step, double seconds) const;

  /// The fraction of the peak learning rate for the next step. The schedule is a linear warm-up, a
  /// plateau and a linear decay.
  double rate_factor(std::int64_t step, double seconds) const;

  /// Whether the run is long enough to win back the time that cuDNN takes to tune its kernels.
  bool is_long() const;

  bool validation_due(const Progress& now) const;

  /// Whether validation takes too long to be done ten times within the run's minutes.
  bool has_few_validations(const Progress& now) const;
  /// Whether such a run needs another point on its curve, `elapsed` seconds after the last.
  bool estimate_due(const Progress& now, double elapsed) const;

  /// `elapsed` is the time since the last save, and `last_duration` how long that save took, both
  /// in seconds.
  bool save_due(double elapsed, double last_duration) const;

  /// `2000 steps`, `5 minutes`, or both.
  std::string describe() const;

 private:
  LoopOptions options_;
  std::optional<std::int64_t> steps_;
  std::optional<double> seconds_;
};

}  // namespace crnn::model
