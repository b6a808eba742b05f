#pragma once

#include <variant>

#include "app/commands/commands.h"

namespace crnn::app {

/// What `--help`, `--version` or `completion` asks to have printed.
struct PrintCommand {
  std::string text;
};

using Command = std::variant<PrintCommand, TrainCommand, PredictCommand, EvalCommand, LmCommand,
                             DoctorCommand, InfoCommand, ExportCommand, SynthCommand, CheckCommand>;

/// Throws InputError.
Command parse_command_line(int argc, const char* const* argv);

}  // namespace crnn::app
