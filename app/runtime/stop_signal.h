#pragma once

namespace crnn::app {

/// Makes the first SIGINT or SIGTERM a request to stop. A second one ends the process at once.
void catch_stop_signals();

/// The signal that was caught, or 0.
int stop_signal();

}  // namespace crnn::app
