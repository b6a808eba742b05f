#pragma once

#include <functional>
#include <memory>

#include <CLI/CLI.hpp>

// Each subcommand's file has its arguments, their flags, and the function that runs it.

namespace crnn::app {

/// Runs a parsed command, and gives the exit code. Throws InputError for input that is refused
/// before work begins.
using Action = std::function<int()>;

Action declare_train(CLI::App& app);
Action declare_predict(CLI::App& app);
Action declare_eval(CLI::App& app);
Action declare_lines(CLI::App& app);
Action declare_review(CLI::App& app);
Action declare_correct(CLI::App& app);
Action declare_lm(CLI::App& app);
Action declare_doctor(CLI::App& app);
Action declare_info(CLI::App& app);
Action declare_export(CLI::App& app);
Action declare_synth(CLI::App& app);
Action declare_check(CLI::App& app);
Action declare_completion(CLI::App& app);

template <typename Command>
Action declare(CLI::App& app) {
  const auto command = std::make_shared<Command>();
  add_flags(app, *command);
  return [command] { return run(*command); };
}

}  // namespace crnn::app
