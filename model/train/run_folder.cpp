#include "model/train/run_folder.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/output_file.h"
#include "data/text/text_file.h"

namespace crnn::model {
namespace fs = std::filesystem;

namespace {

bool is_there(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

/// The name of the data's folder, or of its parent if the folder is just called "train".
std::string run_name(const TrainingOptions& options) {
  if (options.data.train.empty() || options.data.train.front().synth) return "run";
  fs::path path = fs::absolute(options.data.train.front().path).lexically_normal();
  while (path.has_relative_path() &&
         (path.filename().empty() || path.filename() == "train" || path.extension() == ".csv")) {
    path = path.parent_path();
  }
  return path.has_filename() ? path.filename().string() : "run";
}

/// A run that was killed may have written rows past its last save.
std::string metrics_up_to(const fs::path& file, const Progress& progress) {
  const std::int64_t last = progress.step - (progress.loss_count > 0 ? 1 : 0);
  std::string kept;
  const std::string text = is_there(file) ? data::read_file(file) : "";
  for (const std::string_view line : data::split(text, '\n')) {
    const auto row = nlohmann::json::parse(line, nullptr, false);
    if (!row.is_object()) continue;

    const std::int64_t limit = row.contains("samples") ? progress.validated_step : last;
    if (row.value("step", limit) <= limit) kept.append(line) += '\n';
  }
  return kept;
}

/// Removes the temporary files that a killed trainer left behind.
void remove_partial_files(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.') && name.ends_with(".safetensors.part")) {
      fs::remove(entry.path());
    }
  }
}

}  // namespace

fs::path choose_run_folder(const TrainingOptions& options, bool resume) {
  if (options.output) return *options.output;
  const auto numbered = [name = run_name(options)](int number) {
    return fs::path("runs") / (number == 1 ? name : fmt::format("{}-{}", name, number));
  };
  int number = 1;
  while (is_there(numbered(number + (resume ? 1 : 0)))) ++number;
  return numbered(number);
}

std::string row_of(const Metrics& metrics) {
  nlohmann::ordered_json row = {
      {"step", metrics.step}, {"seconds", metrics.seconds}, {"loss", nullptr}, {"lr", metrics.lr}};
  if (metrics.loss) row["loss"] = *metrics.loss;
  if (metrics.score) {
    for (const auto& [name, value] : metrics.score->values) row[name] = value;
    row["samples"] = metrics.score->samples;
  }
  for (const auto& [name, value] : metrics.estimates) row[name] = value;
  return row.dump();
}

RunFolder::RunFolder(fs::path path, bool resume, bool writer, Log log)
    : path_(std::move(path)), log_(std::move(log)), resume_(resume), writer_(writer) {
  if (resume && !holds_a_run() && !(is_there(config_file()) && is_there(log_file()))) {
    throw InputError(path_.string() + ": there is no saved run to resume",
                     "set output to the run's folder, or leave out --resume to start one");
  }
  if (writer && (holds_a_run() || is_there(log_file()))) claim();
}

bool RunFolder::holds_a_run() const {
  return is_there(state_file()) || is_there(previous_state_file()) || is_there(best_model()) ||
         is_there(last_model());
}

void RunFolder::claim() {
  if (!lock_ && lock_.emplace(log_file()).held_by_another()) {
    throw InputError(path_.string() + ": another trainer is using this folder",
                     "stop it and add --resume, or set output to another folder");
  }
  if (!resume_ && holds_a_run()) {
    throw InputError(path_.string() + ": this folder already holds a run",
                     "add --resume to go on with it, or set output to another folder");
  }
}

std::optional<RunState> RunFolder::load_state(const CheckState& check) {
  if (!holds_a_run()) return std::nullopt;
  std::string faults;
  for (const fs::path& file : {state_file(), previous_state_file()}) {
    if (!is_there(file)) continue;
    try {
      RunState state = parse_state(data::read_file(file), file.string());
      check(state, file.string());
      state_is_damaged_ = !faults.empty();
      if (state_is_damaged_) {
        log_.warn("the last state is unusable, so the one before it is resumed:{}", faults);
      }
      return state;
    } catch (const InputError& error) {
      const std::string message = error.what();
      faults += "\n  " + message.substr(0, message.find('\n'));
    }
  }
  throw InputError(path_.string() + ": no state is left to resume from" + faults,
                   "start a new run in another folder, with init.from=" + last_model().string());
}

void RunFolder::open(std::string config, const Progress& progress,
                     const std::string& saved_config) {
  if (!writer_) return;
  data::create_folder(path_);
  claim();

  remove_partial_files(path_);
  // Left in place, a damaged state would replace the good previous one at the next save.
  if (state_is_damaged_) fs::rename(state_file(), path_ / "state.damaged.safetensors");
  config_ = std::move(config);
  if (is_there(config_file())) {
    const std::string found = data::read_file(config_file());
    if (found != config_ && found != saved_config) data::keep_earlier_file(config_file(), log_);
  }
  data::write_file_atomically(config_file(), config_);
  if (!resume_ && !data::read_head(metrics_file()).empty())
    data::keep_earlier_file(metrics_file(), log_);
  data::write_file_atomically(metrics_file(), metrics_up_to(metrics_file(), progress));
  metrics_.open(metrics_file(), std::ios::app);
  events_.emplace(path_, progress);
}

void RunFolder::record(const Metrics& metrics) {
  if (!writer_) return;
  if (!(metrics_ << row_of(metrics) << '\n' << std::flush)) {
    throw std::runtime_error(metrics_file().string() +
                             ": cannot be written\n  check the folder's free space");
  }
  events_.value().record(metrics);
}

void RunFolder::save_model(const fs::path& file, std::string_view bytes) const {
  if (writer_) data::write_file_atomically(file, bytes);
}

void RunFolder::save_state(RunState state) const {
  if (!writer_) return;
  state.config = config_;
  const fs::path next = path_ / "state.next.safetensors";
  data::write_file_atomically(next, encode_state(state));
  if (is_there(state_file())) fs::rename(state_file(), previous_state_file());
  fs::rename(next, state_file());
  data::sync_to_disk(path_);
}

}  // namespace crnn::model
