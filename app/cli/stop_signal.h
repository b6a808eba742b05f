#pragma once

#include <exception>

#include "data/system/log.h"

namespace crnn::app {

/// Turns SIGINT and SIGTERM into a request to stop. A further SIGINT ends the process at once, but
/// only if it comes over a second after the first signal, because `timeout` and `mpirun` repeat
/// their signals sooner than that.
void catch_stop_signals();

/// The signal that was caught, or 0.
int stop_signal();

/// Unwinds a command that a signal has stopped, so that its unfinished outputs are removed.
struct Stopped : std::exception {};

/// Catches the signals, and returns a callback that throws Stopped once one has come.
data::OnProgress stoppable(data::OnProgress progress = {});

}  // namespace crnn::app
