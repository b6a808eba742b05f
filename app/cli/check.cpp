#include <algorithm>
#include <iostream>

#include <spdlog/spdlog.h>

#include "app/cli/commands.h"
#include "app/cli/library_host.h"
#include "app/cli/libtorch.h"
#include "app/cli/progress_bar.h"
#include "app/cli/reading.h"
#include "app/config/load.h"
#include "app/report/batch_picture.h"
#include "app/report/check_report.h"
#include "app/report/html.h"
#include "app/report/lines_page.h"
#include "data/sources/rejections.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"
#include "model/easyocr/options.h"
#include "model/read/open_model.h"
#include "model/train/tasks/recognition/model_choice.h"
#include "model/train/tasks/recognition/run_data.h"

namespace crnn::app {
namespace {

struct CheckCommand {
  std::vector<std::string> input;  ///< DATA or CONFIG, then [KEY=VALUE ...]
  bool json = false;
  bool list = false;
  std::string picture;
  std::string report;
  model::ModelRequest model;
};

void add_flags(CLI::App& app, CheckCommand& command) {
  app.footer("Example:\n  crnn check lines/train data.val=lines/val --picture batch.png");
  app.add_option("INPUT", command.input, "Data or a config, then KEY=VALUE overrides")->required();
  CLI::Option* json = app.add_flag("--json", command.json, "Print JSON");
  CLI::Option* list =
      app.add_flag("--list", command.list, "Print each usable sample's image and label")
          ->excludes(json);
  CLI::Option* model = app.add_option("--model", command.model.name,
                                      "List the labels that this model finds most likely wrong")
                           ->excludes(list);
  app.add_option("--charset", command.model.charset, "Of that model, if it is a .pth")
      ->needs(model);
  app.add_option("--height", command.model.height, "The same")->needs(model);
  app.add_option("--picture", command.picture, "Write a PNG of a batch as the network sees it");
  app.add_option("--report", command.report,
                 "Write an HTML page of lines before and after preprocessing");
}

Config config_for(const std::vector<std::string>& input) {
  ConfigArguments arguments = split_config_arguments(input);
  const std::string first = arguments.file;
  if (first.empty() || data::has_extension(first, {".yaml", ".yml"}) ||
      model::is_easyocr_config(data::peek_text(first))) {
    return load_config(arguments, library_host());
  }
  arguments.file.clear();
  Config config = load_config(arguments, library_host());
  config.data.train.emplace(config.data.train.begin())->path = first;
  return config;
}

/// Refuses a --picture path that is one of the samples' images, which would be overwritten.
void protect_images(const data::OutputFile& picture, const model::CheckedData& data) {
  for (const data::DataEntries* entries : {&data.train, &data.val}) {
    for (const data::DataEntry& entry : *entries) {
      for (const data::Sample& sample : entry.listing.samples) picture.protect(sample.image_file());
    }
  }
}

/// Opens the rendered sources, and returns the error if one of them cannot render lines.
std::optional<std::string> fault_of_fonts(const model::CheckedData& data, std::uint64_t seed) {
  data::Dataset rendered;
  for (const data::DataEntries* entries : {&data.train, &data.val}) {
    std::ranges::copy_if(*entries, std::back_inserter(rendered.train),
                         [](const data::DataEntry& entry) { return entry.corpus.has_value(); });
  }
  try {
    data::open_training_sources(rendered, data.render_options(seed, program_log()));
    return std::nullopt;
  } catch (const InputError& error) {
    return error.what();
  }
}

std::vector<model::Suspect> find_suspects(const model::Model& model, const model::CheckedData& data,
                                          const model::ComputeOptions& config) {
  const model::Compute compute = start_compute(config);
  std::vector<const data::Sample*> lines;
  for (const data::DataEntries* entries : {&data.train, &data.val}) {
    for (const data::DataEntry& entry : *entries) {
      for (const data::Sample& sample : entry.listing.samples) lines.push_back(&sample);
    }
  }
  return model::rank_suspects(model::open_reader(model, compute, {.keep_logits = true}), lines,
                              compute.threads, program_log(), progress_of("labels checked"));
}

void warn_of_missing_budget(const Config& config) {
  const auto is_endless = [](const data::SourceOptions& source) {
    return source.synth && !source.synth->lines;
  };
  const model::Budget& budget = config.train.budget;
  if (std::ranges::all_of(config.data.train, is_endless) &&
      (budget.epochs || (!budget.steps && !budget.minutes))) {
    spdlog::warn("rendered lines have no epochs, so training needs train.steps or train.minutes");
  }
}

int run(const CheckCommand& command) {
  constexpr int kCacheMegabytes = 16;  // Only duplicate images are read twice.
  std::optional<data::OutputFile> picture;
  std::optional<data::OutputFile> report;
  if (!command.picture.empty()) picture = open_picture(command.picture, program_log());
  if (!command.report.empty()) report = open_page(command.report, program_log());
  Config config = model::with_start_chosen(config_for(command.input));
  config.data.cache_mb = std::min(config.data.cache_mb, kCacheMegabytes);
  std::optional<model::Model> label_checker;
  if (!command.model.name.empty())
    label_checker = model::open_readable_model(command.model, library_host());
  std::optional<model::ModelSpec> opened;
  if (!config.init.from.empty())
    opened =
        model::open_model({config.init.from, config.init.charset, {}}, library_host()).model.spec;
  const model::ModelSpec* base = opened ? &*opened : nullptr;
  model::CheckedData data =
      model::check_data(config, base, model::usable_threads(config.compute.threads, program_log()),
                        /*for_training=*/false, program_log());
  if (picture) protect_images(*picture, data);
  const std::optional<std::string> bad_fonts = fault_of_fonts(data, config.seed);
  const std::optional<std::string> refusal =
      bad_fonts ? bad_fonts : data::find_refusal(data, config.data.max_rejected);
  if (command.list) {
    write_sample_list(std::cout, data);
    if (!refusal)
      data::log_rejections("data.train", data::rejections_of(data.train),
                           data::count_samples(data.train), program_log());
    data::log_rejections("data.val", data::rejections_of(data.val), data::count_samples(data.val),
                         program_log());
  } else {
    Findings findings = examine(data);
    if (label_checker) findings.suspects = find_suspects(*label_checker, data, config.compute);
    (command.json ? write_json_report : write_report)(std::cout, data, findings, !refusal);
  }
  const auto is_void = [](const data::DataEntry& entry) {
    return !entry.corpus && entry.listing.samples.empty();
  };
  if (bad_fonts || std::ranges::any_of(data.train, is_void) ||
      std::ranges::any_of(data.val, is_void)) {
    throw InputError(*refusal);
  }
  if (refusal) spdlog::warn("training would be refused: {}", *refusal);

  warn_of_missing_budget(config);
  if (report) {
    report->write(lines_page(data));
    spdlog::info("wrote {}", command.report);
  }
  if (picture) {
    picture->write(draw_batch(
        data::open_training_sources(data, data.render_options(config.seed, program_log())),
        data.spec, config));
    spdlog::info("wrote {}", command.picture);
  }
  return 0;
}

}  // namespace

Action declare_check(CLI::App& app) {
  return declare<CheckCommand>(app);
}

}  // namespace crnn::app
