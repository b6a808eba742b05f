#include "app/cli/dispatch.h"

#include <algorithm>
#include <csignal>
#include <iostream>

#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <spdlog/spdlog.h>

#include "app/cli/libtorch.h"
#include "app/cli/log.h"
#include "app/cli/stop_signal.h"
#include "data/system/input_error.h"
#include "data/system/installation.h"

namespace crnn::app {
namespace {

/// CLI11 takes its arguments last first. For `--flag=`, it would take the next one as the value.
std::vector<std::string> arguments_for_parser(std::span<const char* const> given) {
  std::vector<std::string> arguments;
  bool are_flags = true;
  for (const std::string_view argument : given) {
    are_flags = are_flags && argument != "--";
    const bool is_empty =
        are_flags && argument.starts_with("--") && argument.find('=') == argument.size() - 1;
    arguments.emplace_back(argument.substr(0, argument.size() - (is_empty ? 1 : 0)));
    if (is_empty) arguments.emplace_back();
  }
  std::ranges::reverse(arguments);
  return arguments;
}

}  // namespace

int run_program(const Action& work) {
  constexpr int kFailed = 1;
  constexpr int kRefused = 2;
  try {
    start_logging();
    // OpenCV needs no threads, since images are small and already processed in parallel. Its log is
    // silenced because we report image errors ourselves.
    cv::setNumThreads(0);
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    // A limit on file size then fails a write, as a full disk does, instead of killing us.
    std::signal(SIGXFSZ, SIG_IGN);
    data::use_installed_fonts();
    const int code = work();
    if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
    return code;
  } catch (const InputError& error) {
    spdlog::error("{}", error.what());
    return kRefused;
  } catch (const Stopped&) {
    spdlog::warn("stopped, and the unfinished output is not written");
    return 128 + stop_signal();
  } catch (const std::bad_alloc&) {
    spdlog::error("out of memory\n  use a smaller batch size, height or network");
  } catch (const std::exception& error) {
    spdlog::error("{}", message_of(error));
  }
  return kFailed;
}

int run_command(std::span<const Subcommand> commands, int argc, const char* const* argv) {
  CLI::App app("Train, fine-tune and run text-line OCR models", "crnn");
  app.set_version_flag("--version", "crnn " CRNN_VERSION);
  app.footer("Example:\n  crnn train data.train=lines/ train.minutes=5");
  app.require_subcommand(0, 1);
  Action chosen;
  for (const auto& [name, summary] : kAllCommands) {
    CLI::App& subcommand = *app.add_subcommand(std::string(name), summary);
    const auto own = std::ranges::find(commands, name, &Subcommand::name);
    if (own == commands.end()) continue;
    subcommand.callback([action = own->declare(subcommand), &chosen] { chosen = action; });
  }
  try {
    app.parse(arguments_for_parser({argv + 1, argv + argc}));
  } catch (const CLI::Success& request) {
    return app.exit(request);  // Prints the help or the version.
  } catch (const CLI::ParseError& error) {
    const auto started = app.get_subcommands();
    throw InputError(
        error.what(),
        "see crnn " + (started.empty() ? "" : started[0]->get_name() + " ") + "--help");
  }
  if (!chosen) throw InputError("no command was given", "see crnn --help");
  return chosen();
}

}  // namespace crnn::app
