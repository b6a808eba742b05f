#include <iostream>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/commands.h"
#include "app/config/native.h"

namespace crnn::app {
namespace {

constexpr const char* kScript = R"script(_crnn() {{
  local typed="${{COMP_WORDS[COMP_CWORD]}}" words="--help --version{}"
  COMPREPLY=()
  if ((COMP_CWORD > 1)); then
    # Bash splits a word at its equals sign. What follows one is most often a path.
    [[ -n $typed && $typed != = && ${{COMP_WORDS[COMP_CWORD - 1]}} != = ]] || return 0
    case "${{COMP_WORDS[1]}}" in
{}      *) return 0 ;;
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
  [[ ${{COMPREPLY[*]}} != *= ]] || compopt -o nospace 2>/dev/null
  return 0
}}
complete -o default -F _crnn crnn
)script";

struct CommandWords {
  std::string name;
  std::vector<std::string> words;  ///< Its flags, and `KEY=` for each config key that it takes.
};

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

/// A script that makes Bash complete the commands and their words, and otherwise file names.
std::string bash_completion(const std::vector<CommandWords>& commands) {
  std::string names;
  std::string cases;
  for (const auto& [name, words] : commands) {
    names += " " + name;
    cases += fmt::format("      {}) words=\"{}\" ;;\n", name, fmt::join(words, " "));
  }
  return fmt::format(kScript, names, cases);
}

}  // namespace

Action declare_completion(CLI::App& app) {
  app.footer("Example:\n  source <(crnn completion)");
  return [&app] {
    std::cout << bash_completion(words_of(*app.get_parent()));
    return 0;
  };
}

}  // namespace crnn::app
