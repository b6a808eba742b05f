#include "app/commands/completion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

}  // namespace

std::string bash_completion(const std::vector<CommandWords>& commands) {
  std::string names;
  std::string cases;
  for (const auto& [name, words] : commands) {
    names += " " + name;
    cases += fmt::format("      {}) words=\"{}\" ;;\n", name, fmt::join(words, " "));
  }
  return fmt::format(kScript, names, cases);
}

}  // namespace crnn::app
