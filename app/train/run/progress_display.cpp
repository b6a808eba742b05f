#include "app/train/run/progress_display.h"

#include <fmt/format.h>

#include "app/runtime/progress_bar.h"

namespace crnn::app {

ProgressDisplay::ProgressDisplay(double seconds, double progress)
    : start_seconds_(seconds), start_progress_(progress), updated_at_(seconds) {}

bool ProgressDisplay::due(double seconds) const {
  return seconds - updated_at_ >= progress_interval();
}

void ProgressDisplay::show(std::int64_t step, double seconds, double progress, double loss) {
  updated_at_ = seconds;
  if (progress <= start_progress_ || progress >= 1) return;
  const double left = (1 - progress) * (seconds - start_seconds_) / (progress - start_progress_);
  show_progress(progress, fmt::format("{:.0f}%, step {}, loss {:.3f}, {} left", 100 * progress,
                                      step, loss, clock_time(left)));
}

}  // namespace crnn::app
