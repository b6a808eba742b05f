#include "app/train/run/run_folder.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "app/config/native.h"
#include "app/output/output_file.h"
#include "app/runtime/log.h"
#include "data/base/file.h"
#include "data/base/input_error.h"
#include "data/text/text_file.h"
#include "model/io/safetensors.h"

namespace crnn::app {
namespace fs = std::filesystem;

namespace {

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
    return fs::path("runs") / (number == 1 ? name : fmt::format("{}-{}", name, number));
  };
  int number = 1;
  while (is_there(numbered(number + (resume ? 1 : 0)))) ++number;
  return numbered(number);
}

/// A run that was killed may have written rows past its last save.
std::string metrics_up_to(const fs::path& file, const Progress& progress) {
  const std::int64_t last = progress.step - (progress.loss_count > 0 ? 1 : 0);
  std::string kept;
  const std::string text = is_there(file) ? data::read_file(file) : "";
  for (const std::string_view line : data::split(text, '\n')) {
    const auto row = nlohmann::json::parse(line, nullptr, false);
    if (!row.is_object()) continue;
    const std::int64_t limit = row.contains("cer") ? progress.validated_step : last;
    if (row.value("step", limit) <= limit) kept.append(line) += '\n';
  }
  return kept;
}

/// What a killed trainer was writing.
void remove_partial_files(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with(".partial") && name.find(".safetensors.") != std::string::npos) {
      fs::remove(entry.path());
    }
  }
}

}  // namespace

RunFolder::RunFolder(const Config& config, bool resume, bool writer)
    : path_(config.output ? fs::path(*config.output) : automatic_folder(config, resume)),
      resume_(resume),
      writer_(writer) {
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

std::optional<RunState> RunFolder::load_state() {
  if (!holds_a_run()) return std::nullopt;
  std::string faults;
  for (const fs::path& file : {state_file(), previous_state_file()}) {
    if (!is_there(file)) continue;
    try {
      RunState state = parse_state(data::read_file(file), file.string());
      state_is_damaged_ = !faults.empty();
      if (state_is_damaged_) {
        spdlog::warn("the last state is unusable, so the one before it is resumed:{}", faults);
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

void RunFolder::open(Config config, const Progress& progress, const std::string& saved_config) {
  if (!writer_) return;
  data::create_folder(path_);
  claim();
  write_log_to(log_file());
  remove_partial_files(path_);
  // Left in place, a damaged state would replace the good previous one at the next save.
  if (state_is_damaged_) fs::rename(state_file(), path_ / "state.damaged.safetensors");
  config.output = path_.string();
  config_ = to_yaml(config);
  if (is_there(config_file())) {
    const std::string found = data::read_file(config_file());
    if (found != config_ && found != saved_config) keep_earlier_file(config_file());
  }
  data::write_file_atomically(config_file(), config_);
  if (!resume_ && !data::read_head(metrics_file()).empty()) keep_earlier_file(metrics_file());
  data::write_file_atomically(metrics_file(), metrics_up_to(metrics_file(), progress));
  metrics_.open(metrics_file(), std::ios::app);
}

void RunFolder::record(const Progress& progress, std::optional<double> loss, double lr,
                       const data::Scores* scores) {
  if (!writer_) return;
  nlohmann::ordered_json row = {
      {"step", progress.step}, {"seconds", progress.seconds}, {"loss", nullptr}, {"lr", lr}};
  if (loss) row["loss"] = *loss;
  if (scores != nullptr) {
    row["cer"] = scores->cer();
    row["wer"] = scores->wer();
    row["accuracy"] = scores->accuracy();
    row["norm_ed"] = scores->norm_ed();
    row["samples"] = scores->samples();
  }
  if (!(metrics_ << row.dump() << '\n' << std::flush)) {
    throw std::runtime_error(metrics_file().string() +
                             ": cannot be written\n  check the folder's free space");
  }
}

void RunFolder::save_model(const fs::path& file, const model::Model& model) const {
  if (writer_) data::write_file_atomically(file, model::encode_model(model));
}

void RunFolder::save_state(RunState state) const {
  if (!writer_) return;
  state.config = config_;
  const fs::path next = path_ / "state.next.safetensors";
  data::write_file_atomically(next, encode_state(state));
  if (is_there(state_file())) fs::rename(state_file(), previous_state_file());
  fs::rename(next, state_file());
  sync_to_disk(path_);
}

}  // namespace crnn::app
