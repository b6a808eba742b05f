#pragma once

#include <filesystem>
#include <string>

#include "data/system/log.h"

namespace crnn::app {

/// Sends spdlog's default logger to standard error.
void start_logging();

/// A Log to pass to the libraries, which forwards their messages to the program's logger.
Log program_log();

/// From now on standard error gets only errors, each after `prefix`.
void log_only_errors(const std::string& prefix);

/// Starts to buffer every log line, including debug lines, for `write_log_to`. A run that is
/// refused then leaves no folder behind, and one that starts still has its whole log.
void remember_log();

/// Appends the buffered lines to `file`, and every later line too.
void write_log_to(const std::filesystem::path& file);

bool stderr_is_terminal();

}  // namespace crnn::app
