#pragma once

#include <string>

namespace crnn::app {

/// As a bar on a terminal, and as a log line elsewhere. `share` is from 0 to 1.
void show_progress(double share, const std::string& status);

/// The seconds that should pass between two of those.
double progress_interval();

/// `1:05:09` or `5:09`
std::string clock_time(double seconds);

}  // namespace crnn::app
