#include "app/train/run/train.h"

#include <iostream>

#include "app/commands/commands.h"
#include "app/config/load.h"
#include "app/config/native.h"
#include "app/runtime/log.h"
#include "app/train/run/run_folder.h"

namespace crnn::app {

int run(const TrainCommand& command) {
  const std::shared_ptr<Ranks> ranks = join_ranks();
  remember_log();
  ConfigArguments arguments = split_config_arguments(command.config);
  Config config = load_config(arguments);
  if (command.resume && arguments.file.empty()) {
    arguments.file = RunFolder(config, /*resume=*/true, /*writer=*/false).config_file().string();
    config = load_config(arguments);
  }
  if (!command.print_config) return run_training(config, command.resume, ranks);
  if (ranks->leads()) std::cout << to_yaml(config);
  return 0;
}

}  // namespace crnn::app
