#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include <CLI/CLI.hpp>

// Each subcommand's file has its arguments, their flags, and the function that runs it.

namespace crnn::app {

/// Runs a parsed command, and gives the exit code. Throws InputError for input that is refused
/// before work begins.
using Action = std::function<int()>;

struct CommandSummary {
  std::string_view name;
  const char* summary;
};

/// Both programs list these, whichever of the two runs them.
inline constexpr CommandSummary kAllCommands[] = {
    {"train", "Train or fine-tune a model"},
    {"predict", "Read line images, pages or PDFs"},
    {"eval", "Score a model on labelled lines"},
    {"compare", "Compare the settings and scores of runs"},
    {"lines", "Cut pages into line images, with labels where the pages have text"},
    {"review", "Label and correct lines in a browser, the most useful first"},
    {"correct", "Write a copy of some data with its review's corrections in place"},
    {"lm", "Build a character n-gram model, for --lm"},
    {"doctor", "Check the build, the driver and each card"},
    {"info", "Describe a model"},
    {"export", "Write a model for easyocr.Reader or ONNX Runtime, or in int8"},
    {"synth", "Render labelled lines from fonts and text"},
    {"check", "Find what is wrong with labelled lines"},
    {"completion", "Print a script that makes Bash complete these commands"},
};

Action declare_train(CLI::App& app);
Action declare_predict(CLI::App& app);
Action declare_eval(CLI::App& app);
Action declare_compare(CLI::App& app);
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
