#include "app/train/run/progress_display.h"

#include <cmath>
#include <iostream>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/runtime/log.h"

#ifdef CRNN_INDICATORS
#include <indicators/progress_bar.hpp>
#endif

namespace crnn::app {

ProgressDisplay::ProgressDisplay(double seconds, double progress)
    : start_seconds_(seconds), start_progress_(progress), updated_at_(seconds) {}

bool ProgressDisplay::due(double seconds) const {
  return seconds - updated_at_ >= (stderr_is_terminal() ? 0.5 : 20);
}

void ProgressDisplay::show(std::int64_t step, double seconds, double progress, double loss) {
  updated_at_ = seconds;
  if (progress <= start_progress_ || progress >= 1) return;
  const double left = (1 - progress) * (seconds - start_seconds_) / (progress - start_progress_);
  const std::string status = fmt::format("{:.0f}%, step {}, loss {:.3f}, {} left", 100 * progress,
                                         step, loss, clock_time(left));
  if (!stderr_is_terminal()) return spdlog::info("{}", status);

#ifdef CRNN_INDICATORS
  namespace option = indicators::option;
  indicators::ProgressBar bar{option::BarWidth{24}, option::PostfixText{status + "\033[K"},
                              option::Stream{std::cerr}};
  bar.set_progress(static_cast<std::size_t>(100 * progress));
#else
  std::cerr << status << "\033[K\r";
#endif
}

std::string clock_time(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace crnn::app
