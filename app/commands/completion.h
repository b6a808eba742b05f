#pragma once

#include <string>
#include <vector>

namespace crnn::app {

struct CommandWords {
  std::string name;
  std::vector<std::string> words;  ///< Its flags, and `KEY=` for each config key that it takes.
};

/// A script that makes Bash complete the commands and their words, and otherwise file names.
std::string bash_completion(const std::vector<CommandWords>& commands);

}  // namespace crnn::app
