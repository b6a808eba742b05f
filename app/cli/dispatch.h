#pragma once

#include <span>
#include <string_view>

#include "app/cli/commands.h"

namespace crnn::app {

struct Subcommand {
  std::string_view name;
  Action (*declare)(CLI::App&);
};

/// Parses the command line and runs its command. Throws InputError for a wrong one.
int run_command(std::span<const Subcommand> commands, int argc, const char* const* argv);

/// Sets the process up and runs `work`. If that throws, this logs why. Gives the exit code.
int run_program(const Action& work);

}  // namespace crnn::app
