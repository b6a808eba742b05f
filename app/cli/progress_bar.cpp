#include "app/cli/progress_bar.h"

#include <chrono>
#include <cmath>
#include <iostream>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/cli/log.h"
#include "data/system/clock_time.h"

#ifdef CRNN_INDICATORS
#include <indicators/progress_bar.hpp>
#endif

namespace crnn::app {

void show_progress([[maybe_unused]] double fraction, const std::string& status) {
  if (!stderr_is_terminal()) return spdlog::info("{}", status);
#ifdef CRNN_INDICATORS
  namespace option = indicators::option;
  indicators::ProgressBar bar{option::BarWidth{24}, option::PostfixText{status + "\033[K"},
                              option::Stream{std::cerr}};
  bar.set_progress(static_cast<std::size_t>(100 * fraction));
#else
  std::cerr << status << "\033[K\r";
#endif
}

double progress_interval() {
  return stderr_is_terminal() ? 0.5 : 20;
}

data::OnProgress progress_of(std::string items) {
  using Clock = std::chrono::steady_clock;
  return [items = std::move(items), start = Clock::now(), shown_at = 0.0](
             std::size_t done, std::size_t total) mutable {
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    if (done == 0 || done == total || seconds - shown_at < progress_interval()) return;
    shown_at = seconds;
    const double fraction = static_cast<double>(done) / static_cast<double>(total);
    show_progress(fraction, fmt::format("{} of {} {}, {} left", done, total, items,
                                        data::clock_time(seconds * (1 - fraction) / fraction)));
  };
}

}  // namespace crnn::app
