#pragma once

namespace crnn::app {

/// Makes SIGINT and SIGTERM a request to stop. A SIGINT that comes over a second after the first
/// signal ends the process at once; `timeout` and `mpirun` repeat theirs sooner.
void catch_stop_signals();

/// The signal that was caught, or 0.
int stop_signal();

}  // namespace crnn::app
