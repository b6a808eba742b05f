#pragma once

#include "app/config/config.h"

namespace crnn {

/// When a run ends, when it validates, and how its rate moves, from its steps and seconds so far.
class Schedule {
 public:
  /// `epoch_size` is 0 if every source is endless; then a budget in epochs is an InputError.
  Schedule(const TrainConfig& config, std::uint64_t epoch_size, int batch_size);

  /// The share of the budget that is spent. The run is over at 1.
  double progress(std::int64_t step, double seconds) const;

  /// The share of the peak rate for the step that follows: a linear rise, a plateau, a linear fall.
  double rate(std::int64_t step, double seconds) const;

  /// Whether to validate now, given where the last validation was and how long it took.
  bool validation_due(std::int64_t step, double seconds, std::int64_t last_step,
                      double last_seconds, double last_duration) const;

  /// `2000 steps`, `5 minutes`, or both.
  std::string describe() const;

 private:
  TrainConfig config_;
  std::optional<std::int64_t> steps_;
  std::optional<double> seconds_;
};

}  // namespace crnn
