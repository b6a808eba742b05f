#pragma once

#include <filesystem>
#include <string>

#include "data/system/log.h"

namespace crnn::app {

/// Sends spdlog's default logger to standard error.
void start_logging();

/// For the libraries, whose messages then go where the program's own do.
Log program_log();

/// From now on standard error gets only errors, each after `prefix`.
void log_only_errors(const std::string& prefix);

/// Also keeps every line from now on, debug lines included, for `write_log_to`. A run that is
/// refused then leaves no folder behind, and one that starts has its whole log.
void remember_log();

/// Appends what was remembered to `file`, and every later line too.
void write_log_to(const std::filesystem::path& file);

bool stderr_is_terminal();

}  // namespace crnn::app
