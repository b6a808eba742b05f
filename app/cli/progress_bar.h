#pragma once

#include <string>

#include "data/system/log.h"

namespace crnn::app {

/// Shows a bar on a terminal, and a line of the log elsewhere. `fraction` is from 0 to 1.
void show_progress(double fraction, const std::string& status);

/// The seconds that should pass between two calls of `show_progress`.
double progress_interval();

/// A callback that shows `3 of 20 ITEMS, 0:45 left` at that interval.
data::OnProgress progress_of(std::string items);

}  // namespace crnn::app
