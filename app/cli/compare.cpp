#include "model/evaluate/compare.h"

#include <algorithm>
#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "app/cli/commands.h"
#include "app/cli/library_host.h"
#include "app/cli/reading.h"
#include "app/cli/shared_flags.h"
#include "app/config/native.h"
#include "data/system/input_error.h"
#include "data/text/json_text.h"
#include "model/evaluate/labelled_lines.h"

namespace crnn::app {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using Table = std::vector<std::vector<std::string>>;

struct CompareCommand {
  std::vector<std::string> runs;
  std::string data;
  data::ListingOptions listing;
  ReadingFlags reading;
  bool json = false;
};

void add_flags(CLI::App& app, CompareCommand& command) {
  app.footer("Example:\n  crnn compare base runs/lines/best.safetensors --data lines/val");
  app.add_option("RUN", command.runs, "The folders of runs, or with --data also models")
      ->required();
  app.add_option("--data", command.data,
                 "Labelled lines, in place of the validation lines that the runs share");
  app.add_flag("--json", command.json, "Print JSON");
  add_listing_flags(app, command.listing);
  add_compute_flags(app, command.reading);
}

bool is_run(const std::string& name) {
  std::error_code error;
  return name != model::kBaseModelName && fs::is_directory(name, error);
}

std::vector<model::LineScore> saved_scores(const std::string& run) {
  const fs::path file = fs::path(run) / model::kLineScoresFile;
  std::error_code error;
  const auto saved = fs::last_write_time(file, error);
  // A resumed run may have found a better model since.
  if (error || saved < fs::last_write_time(fs::path(run) / "best.safetensors", error))
    throw InputError(run + ": this is not a finished run with saved readings", "add --data");
  return model::load_line_scores(file);
}

std::vector<std::vector<model::LineScore>> scores_of(const CompareCommand& command) {
  std::vector<std::vector<model::LineScore>> scores;
  if (command.data.empty()) {
    std::ranges::transform(command.runs, std::back_inserter(scores), saved_scores);
    return scores;
  }
  ensure_program_for(command.reading.compute);
  data::check_encoding(command.listing.encoding);
  const model::Compute compute = start_compute(command.reading.compute);
  for (const std::string& run : command.runs) {
    const model::Model model = model::open_readable_model(
        {is_run(run) ? (fs::path(run) / "best.safetensors").string() : run}, library_host());
    const auto read = model::evaluate_labelled_lines(
        command.data, command.listing, open_reader(model, compute, command.reading), compute);
    scores.push_back(model::score_lines(read.evaluation, read.sources));
  }
  return scores;
}

/// Each key in which the runs differ, with a value for each. A bare model has none.
Json differing_settings(const std::vector<std::string>& runs) {
  std::vector<std::optional<Config>> configs(runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!is_run(runs[i])) continue;
    const fs::path file = fs::path(runs[i]) / "config.yaml";
    apply_yaml(configs[i].emplace(), data::read_text_file(file), file.string());
    configs[i]->output.reset();
  }
  Json settings = Json::object();
  const auto first =
      std::ranges::find_if(configs, [](const auto& config) { return config.has_value(); });
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!configs[i]) continue;
    for (const auto& [key, before, after] : find_changes(first->value(), configs[i].value())) {
      Json& values = settings[key];
      while (values.size() < runs.size())
        values.push_back(configs[values.size()] ? Json(before) : Json());
      values[i] = after;
    }
  }
  return settings;
}

void print(const Table& table) {
  constexpr std::size_t kWidest = 40;
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::clamp(data::from_any_bytes(row[i]).size(), widths[i], kWidest);
  }
  for (const auto& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i)
      line += fmt::format("{:{}}  ", data::printable(row[i]), widths[i]);
    std::cout << line.erase(line.find_last_not_of(' ') + 1) << '\n';
  }
}

void print(const std::vector<std::string>& runs, const Json& settings,
           const model::Comparison& comparison) {
  Table table{{"run"}};
  for (const auto& [key, values] : settings.items()) table[0].push_back(key);
  table[0].insert(table[0].end(), {"CER", "WER", "CER less the first's (95% interval)", ""});
  for (std::size_t i = 0; i < runs.size(); ++i) {
    std::vector<std::string>& row = table.emplace_back(1, runs[i]);
    for (const Json& values : settings)
      row.push_back(values[i].is_null() ? "-" : values[i].get<std::string>());
    for (const double rate : {comparison.scores[i].cer(), comparison.scores[i].wer()})
      row.push_back(fmt::format("{:.2f}%", 100 * rate));
    if (i == 0) continue;
    const model::Difference& difference = comparison.differences[i];
    row.push_back(fmt::format("{:+.2f} ({:+.2f} to {:+.2f})", 100 * difference.value,
                              100 * difference.low, 100 * difference.high));
    row.emplace_back(!difference.is_clear() ? "may be noise"
                     : difference.value < 0 ? "better"
                                            : "worse");
  }
  print(table);
  std::cout << fmt::format("on {} lines\n", comparison.lines);
}

int run(const CompareCommand& command) {
  const Json settings = differing_settings(command.runs);
  const auto scores = scores_of(command);
  const model::Comparison comparison = model::compare_models(scores);
  if (comparison.lines == 0)
    throw InputError("the runs have no validation line in common",
                     "add --data, with lines that none has trained on");
  if (std::ranges::any_of(
          scores, [&](const auto& lines) { return lines.size() > comparison.scores[0].samples(); }))
    spdlog::warn("only the {} lines that all the runs have are compared", comparison.lines);
  if (!command.json) {
    print(command.runs, settings, comparison);
    return 0;
  }
  Json record = {{"samples", comparison.lines}, {"settings", settings}};
  for (std::size_t i = 0; i < command.runs.size(); ++i) {
    const auto [value, low, high] = comparison.differences[i];
    record["runs"].push_back({{"run", command.runs[i]},
                              {"cer", comparison.scores[i].cer()},
                              {"wer", comparison.scores[i].wer()},
                              {"difference", value},
                              {"interval", {low, high}}});
  }
  std::cout << data::json_text(record) << '\n';
  return 0;
}

}  // namespace

Action declare_compare(CLI::App& app) {
  return declare<CompareCommand>(app);
}

}  // namespace crnn::app
