#include "app/runtime/progress_bar.h"

#include <cmath>
#include <iostream>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/runtime/log.h"

#ifdef CRNN_INDICATORS
#include <indicators/progress_bar.hpp>
#endif

namespace crnn::app {

void show_progress([[maybe_unused]] double share, const std::string& status) {
  if (!stderr_is_terminal()) return spdlog::info("{}", status);
#ifdef CRNN_INDICATORS
  namespace option = indicators::option;
  indicators::ProgressBar bar{option::BarWidth{24}, option::PostfixText{status + "\033[K"},
                              option::Stream{std::cerr}};
  bar.set_progress(static_cast<std::size_t>(100 * share));
#else
  std::cerr << status << "\033[K\r";
#endif
}

double progress_interval() {
  return stderr_is_terminal() ? 0.5 : 20;
}

std::string clock_time(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace crnn::app
