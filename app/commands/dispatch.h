#pragma once

namespace crnn::app {

/// Parses the command line, runs its subcommand and gives the exit code. Throws InputError.
int run_command(int argc, const char* const* argv);

}  // namespace crnn::app
