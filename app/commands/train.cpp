#include "app/train/run/train.h"

#include <iostream>

#include "app/commands/commands.h"
#include "app/config/load.h"
#include "app/config/native.h"
#include "app/runtime/log.h"
#include "app/train/run/run_folder.h"

namespace crnn::app {
namespace {

struct TrainCommand {
  std::vector<std::string> config;  ///< [CONFIG] [KEY=VALUE ...]
  bool resume = false;
  bool print_config = false;
};

void add_flags(CLI::App& app, TrainCommand& command) {
  app.description("Train or fine-tune a model");
  app.footer("Example:\n  crnn train data.train=lines/ train.minutes=5");
  app.add_option("CONFIG", command.config, "A native or EasyOCR config, then KEY=VALUE overrides");
  app.add_flag("--resume", command.resume, "Go on with the run in the output folder");
  app.add_flag("--print-config", command.print_config, "Print every key as native YAML, and stop");
}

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

}  // namespace

Action declare_train(CLI::App& app) {
  return declare<TrainCommand>(app);
}

}  // namespace crnn::app
