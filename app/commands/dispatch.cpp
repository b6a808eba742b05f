#include "app/commands/dispatch.h"

#include <iostream>
#include <set>

#include "app/commands/commands.h"
#include "app/commands/completion.h"
#include "app/config/native.h"
#include "data/base/input_error.h"

namespace crnn::app {
namespace {

std::vector<CommandWords> words_of(CLI::App& app) {
  const auto all = [](const CLI::App*) { return true; };
  std::vector<CommandWords> commands;
  for (const CLI::App* command : app.get_subcommands(all)) {
    std::vector<const CLI::App*> parts = command->get_subcommands(all);  // Its groups of options.
    parts.push_back(command);
    std::set<std::string> words;
    for (const CLI::App* part : parts) {
      for (const CLI::Option* option : part->get_options()) {
        for (const std::string& name : option->get_lnames()) words.insert("--" + name);
        if (option->get_description().find("KEY=VALUE") == std::string::npos) continue;
        for (const std::string& key : config_keys()) words.insert(key + "=");
      }
    }
    commands.push_back({command->get_name(), {words.begin(), words.end()}});
  }
  return commands;
}

Action declare_completion(CLI::App& app) {
  app.description("Print a script that makes Bash complete these commands");
  app.footer("Example:\n  source <(crnn completion)");
  return [&app] {
    std::cout << bash_completion(words_of(*app.get_parent()));
    return 0;
  };
}

constexpr std::pair<const char*, Action (*)(CLI::App&)> kCommands[] = {
    {"train", declare_train},   {"predict", declare_predict},
    {"eval", declare_eval},     {"lm", declare_lm},
    {"doctor", declare_doctor}, {"info", declare_info},
    {"export", declare_export}, {"synth", declare_synth},
    {"check", declare_check},   {"completion", declare_completion},
};

}  // namespace

int run_command(int argc, const char* const* argv) {
  CLI::App app("Train, fine-tune and run text-line OCR models", "crnn");
  app.set_version_flag("--version", "crnn " CRNN_VERSION);
  app.footer("Example:\n  crnn train data.train=lines/ train.minutes=5");
  app.require_subcommand(0, 1);
  Action chosen;
  for (const auto& [name, declare_flags] : kCommands) {
    CLI::App& subcommand = *app.add_subcommand(name);
    subcommand.callback([action = declare_flags(subcommand), &chosen] { chosen = action; });
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);  // Prints the help or the version.
  } catch (const CLI::ParseError& error) {
    const auto started = app.get_subcommands();
    throw InputError(
        error.what(),
        "see crnn " + (started.empty() ? "" : started[0]->get_name() + " ") + "--help");
  }
  if (app.get_subcommands().empty()) throw InputError("no command was given", "see crnn --help");
  return chosen();
}

}  // namespace crnn::app
