#include "model/train/tasks/recognition/train.h"

#include <algorithm>
#include <iostream>

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "app/cli/commands.h"
#include "app/cli/library_host.h"
#include "app/cli/log.h"
#include "app/cli/progress_bar.h"
#include "app/cli/ranks.h"
#include "app/cli/stop_signal.h"
#include "app/config/easyocr_dump.h"
#include "app/config/load.h"
#include "app/config/native.h"
#include "app/report/finder_report.h"
#include "app/report/html.h"
#include "app/report/html_report.h"
#include "data/system/clock_time.h"
#include "data/system/input_error.h"
#include "data/text/json_text.h"
#include "model/distributed/gather.h"
#include "model/train/tasks/lines/train.h"

namespace crnn::app {
namespace {

struct TrainCommand {
  std::vector<std::string> config;  ///< [CONFIG] [KEY=VALUE ...]
  bool resume = false;
  bool print_config = false;
  bool json = false;
};

void add_flags(CLI::App& app, TrainCommand& command) {
  app.footer("Example:\n  crnn train data.train=lines/ train.minutes=5");
  app.add_option("CONFIG", command.config, "A native or EasyOCR config, then KEY=VALUE overrides");
  app.add_flag("--resume", command.resume, "Go on with the run in the output folder");
  app.add_flag("--print-config", command.print_config, "Print every key as native YAML, and stop");
  app.add_flag("--json", command.json,
               "Print the run's folder, progress and metrics as JSON Lines");
}

void warn_of_config_changes(const model::RunStart& start) {
  Config before;
  Config now;
  try {
    apply_yaml(before, start.earlier_config, (start.folder / "config.yaml").string());
    apply_yaml(now, start.config, "the config");
  } catch (const InputError& error) {
    return spdlog::warn("the config cannot be compared with the saved one: {}", error.what());
  }
  before.output = now.output;
  for (const ConfigChange& change : find_changes(before, now)) {
    spdlog::warn("the config has changed: {}: {} -> {}", change.key, change.before, change.after);
  }
}

void show_status(const model::Status& status) {
  show_progress(status.fraction,
                fmt::format("{:.0f}%, step {}, loss {:.3f}, {} left", 100 * status.fraction,
                            status.step, status.loss, data::clock_time(status.seconds_left)));
}

/// For a program that watches the run. It gets the progress in place of the log.
void print_events(model::Callbacks& callbacks) {
  const auto print = [](const char* kind, const nlohmann::ordered_json& event) {
    std::cout << data::json_text({{kind, event}}) << '\n' << std::flush;
  };
  callbacks.started = [=, others = callbacks.started](const model::RunStart& start) {
    others(start);
    print("folder", start.folder.string());
  };
  callbacks.progress = [=](const model::Status& status) {
    print("progress", {{"step", status.step},
                       {"fraction", status.fraction},
                       {"loss", status.loss},
                       {"seconds_left", status.seconds_left}});
  };
  callbacks.progress_seconds = 0.5;
  callbacks.metrics = [=](const model::Metrics& metrics) {
    print("metrics", nlohmann::ordered_json::parse(model::row_of(metrics)));
  };
}

std::string report_of(const model::RecognitionResult& result) {
  return report_page({result.best_model.string(), result.evaluation, result.validation_lines,
                      result.spec, result.folder / "metrics.jsonl"});
}

std::string report_of(const model::FinderResult& result) {
  return finder_report(result.best_model.string(), result.pages, result.folder / "metrics.jsonl");
}

/// Writes the report, and gives the exit code.
int finish(const auto& result, model::Ranks& ranks) try {
  if (result.stopped) {
    spdlog::info("stopped at step {}; the same command with --resume goes on from there",
                 result.progress.step);
    return 128 + std::ranges::max(model::gather(ranks, stop_signal()));
  }
  if (!ranks.leads()) return 0;
  const std::filesystem::path file = result.folder / "report.html";
  open_page(file, program_log()).write(report_of(result));
  spdlog::info("report: {}", file.string());
  return 0;
} catch (const InputError& error) {
  // Training has begun, so this is a failure and no longer an InputError.
  throw std::runtime_error(error.what());
}

/// Throws InputError for a key that only the training of a recogniser has.
void refuse_keys_for_text(const Config& config) {
  for (const ConfigChange& change : find_changes(Config(), config)) {
    for (const std::string_view prefix :
         {"text.", "model.", "synth.", "init.charset", "init.head", "init.freeze",
          "data.unlabelled", "data.render_labels", "train.screen_labels", "train.final_fit",
          "train.easyocr_files"}) {
      if (change.key.starts_with(prefix))
        throw InputError(change.key + " has no meaning for task=lines", "leave it out");
    }
  }
}

int train(const Config& config, const TrainCommand& command,
          const std::shared_ptr<model::Ranks>& ranks) {
  const auto started = [&](const model::RunStart& start) {
    if (ranks->leads()) write_log_to(start.log_file);
    if (!start.earlier_config.empty()) warn_of_config_changes(start);
    catch_stop_signals();
  };
  const model::Launch launch{command.resume, ranks, to_yaml, easyocr_dump};
  model::Callbacks callbacks{.log = program_log(),
                             .started = started,
                             .progress = show_status,
                             .progress_seconds = progress_interval(),
                             .stop = [] { return stop_signal() != 0; }};
  if (command.json && ranks->leads()) print_events(callbacks);
  if (config.task == model::TaskKind::text)
    return finish(model::train_recognizer(config, launch, callbacks), *ranks);
  refuse_keys_for_text(config);
  return finish(model::train_finder(config, launch, callbacks), *ranks);
}

int run(const TrainCommand& command) {
  const std::shared_ptr<model::Ranks> ranks = join_job();
  remember_log();
  ConfigArguments arguments = split_config_arguments(command.config);
  Config config = load_config(arguments, library_host());
  if (command.resume && arguments.file.empty()) {
    arguments.file = model::RunFolder(model::choose_run_folder(config, true), /*resume=*/true,
                                      /*writer=*/false, {})
                         .config_file()
                         .string();
    config = load_config(arguments, library_host());
  }
  if (!command.print_config) return train(config, command, ranks);
  if (ranks->leads()) std::cout << to_yaml(config);
  return 0;
}

}  // namespace

Action declare_train(CLI::App& app) {
  return declare<TrainCommand>(app);
}

}  // namespace crnn::app
