#pragma once

#include <cstdint>

namespace crnn::app {

/// Shows how a run is going: as a bar on a terminal, and as a log line now and then elsewhere.
class ProgressDisplay {
 public:
  /// `seconds` and `progress` are where this run starts or resumes.
  ProgressDisplay(double seconds, double progress);

  bool due(double seconds) const;
  /// `progress` is the share of the budget spent.
  void show(std::int64_t step, double seconds, double progress, double loss);

 private:
  double start_seconds_;
  double start_progress_;
  double updated_at_;
};

}  // namespace crnn::app
