#include "app/train/run_folder.h"

#include <format>

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "app/config/native.h"
#include "app/runtime/log.h"
#include "data/io/file.h"
#include "data/io/input_error.h"
#include "data/text/text_file.h"
#include "model/io/safetensors.h"
#include "model/network/scaffold.h"

namespace crnn {
namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, step, seconds, batch_size, skipped_steps,
                                   infeasible_lines, validated_step, validated_seconds,
                                   validation_duration, last_cer, base_cer, best_cer, best_step,
                                   validations_since_best, best_accuracy, best_norm_ed)

namespace {

constexpr std::string_view kOptimizerPrefix = "optimizer/";

bool is_there(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

/// The data's folder name, or its parent's where that only says "train".
std::string run_name(const Config& config) {
  if (config.data.train.empty() || config.data.train.front().synth) return "run";
  fs::path path = fs::absolute(config.data.train.front().path).lexically_normal();
  while (path.has_relative_path() &&
         (path.filename().empty() || path.filename() == "train" || path.extension() == ".csv")) {
    path = path.parent_path();
  }
  return path.has_filename() ? path.filename().string() : "run";
}

fs::path automatic_folder(const Config& config, bool resume) {
  const auto numbered = [name = run_name(config)](int number) {
    return fs::path("runs") / (number == 1 ? name : std::format("{}-{}", name, number));
  };
  int number = 1;
  while (is_there(numbered(number + (resume ? 1 : 0)))) ++number;
  return numbered(number);
}

std::string metrics_up_to(const fs::path& file, std::int64_t step) {
  std::string kept;
  const std::string text = is_there(file) ? read_file(file) : "";
  for (const std::string_view line : split(text, '\n')) {
    const auto row = nlohmann::json::parse(line, nullptr, false);
    if (row.is_object() && row.value("step", step) <= step) kept.append(line) += '\n';
  }
  return kept;
}

}  // namespace

RunFolder::RunFolder(const Config& config, bool resume)
    : path_(config.output ? fs::path(*config.output) : automatic_folder(config, resume)) {
  if (resume && !is_there(state_file())) {
    throw InputError(path_.string() + ": there is no saved run to resume",
                     "set output to the run's folder, or leave out --resume to start one");
  }
  if (!resume && (is_there(state_file()) || is_there(best_model()) || is_there(last_model()))) {
    throw InputError(path_.string() + ": this folder already holds a run",
                     "add --resume to go on with it, or set output to another folder");
  }
}

void RunFolder::open(Config config, std::optional<std::int64_t> resumed_step) {
  create_folder(path_);
  write_log_to(path_ / "train.log");
  config.output = path_.string();
  const std::string yaml = to_yaml(config);
  if (!resumed_step && is_there(config_file()) && read_file(config_file()) != yaml) {
    keep_earlier_file(config_file());
  }
  write_file_atomically(config_file(), yaml);
  const fs::path metrics = path_ / "metrics.jsonl";
  write_file_atomically(metrics, metrics_up_to(metrics, resumed_step.value_or(-1)));
  metrics_.open(metrics, std::ios::app);
}

void RunFolder::record(const Progress& progress, std::optional<double> loss, double lr,
                       const Scores* scores) {
  nlohmann::ordered_json row = {
      {"step", progress.step}, {"seconds", progress.seconds}, {"loss", nullptr}, {"lr", lr}};
  if (loss) row["loss"] = *loss;
  if (scores != nullptr) {
    row["cer"] = scores->cer();
    row["wer"] = scores->wer();
    row["accuracy"] = scores->accuracy();
    row["norm_ed"] = scores->norm_ed();
  }
  if (!(metrics_ << row.dump() << '\n' << std::flush)) {
    throw std::runtime_error((path_ / "metrics.jsonl").string() +
                             ": cannot be written\n  check the folder's free space");
  }
}

void RunFolder::save_state(const RunState& state) const {
  Weights tensors = state.weights;
  for (const auto& [name, array] : state.optimizer)
    tensors[std::string(kOptimizerPrefix) + name] = array;
  Metadata metadata = to_metadata(state.spec);
  metadata["progress"] = nlohmann::json(state.progress).dump();
  write_file_atomically(state_file(), encode_safetensors(tensors, metadata));
}

RunState RunFolder::load_state() const {
  const std::string source = state_file().string();
  TensorFile file = parse_safetensors(read_file(source), source);
  RunState state{spec_from_metadata(file.metadata, source), {}, {}, {}};
  for (auto& [name, array] : file.tensors) {
    if (name.starts_with(kOptimizerPrefix)) {
      state.optimizer[name.substr(kOptimizerPrefix.size())] = std::move(array);
    } else {
      state.weights[name] = std::move(array);
    }
  }
  check_scaffolded_weights(state.weights, state.spec.architecture, source);
  try {
    state.progress = nlohmann::json::parse(file.metadata["progress"]);
  } catch (const nlohmann::json::exception&) {
    state.progress.batch_size = 0;
  }
  if (state.progress.batch_size < 1 || state.progress.step < 0) {
    throw InputError(source + ": the run's progress is damaged",
                     "start a new run with init.from=" + last_model().string());
  }
  return state;
}

void keep_earlier_file(const fs::path& file) {
  if (!is_there(file)) return;
  fs::path copy;
  for (int number = 1; copy.empty() || is_there(copy); ++number) {
    copy = fs::path(file).replace_extension(
        std::format(".earlier-{}{}", number, file.extension().string()));
  }
  write_file_atomically(copy, read_file(file));
  spdlog::info("{} will be replaced, so it is kept as {}", file.string(), copy.filename().string());
}

}  // namespace crnn
