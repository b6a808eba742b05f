#pragma once

#include <cstdint>
#include <string>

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

/// `1:05:09` or `5:09`
std::string clock_time(double seconds);

}  // namespace crnn::app
