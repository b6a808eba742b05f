#pragma once

#include <filesystem>
#include <fstream>

#include "data/system/file_lock.h"
#include "model/train/callbacks.h"
#include "model/train/event_file.h"
#include "model/train/options.h"
#include "model/train/run_state.h"

namespace crnn::model {

/// The folder that the options name. If they name none, it is a new folder under runs/, or when
/// resuming, the newest one there for this data.
std::filesystem::path choose_run_folder(const TrainingOptions& options, bool resume);

/// A line of metrics.jsonl, without its line end.
std::string row_of(const Metrics& metrics);

/// The files of one run. docs/reference/formats.md describes them.
class RunFolder {
 public:
  /// Throws InputError if the folder holds a run and `resume` is false, if it holds none and
  /// `resume` is true, or if another trainer is using it. If `writer` is false, this object never
  /// changes the folder.
  RunFolder(std::filesystem::path path, bool resume, bool writer, Log log);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path best_model() const { return path_ / "best.safetensors"; }
  std::filesystem::path last_model() const { return path_ / "last.safetensors"; }
  std::filesystem::path config_file() const { return path_ / "config.yaml"; }
  std::filesystem::path metrics_file() const { return path_ / "metrics.jsonl"; }
  /// The caller may append its log to this. It is also the file that a trainer locks.
  std::filesystem::path log_file() const { return path_ / "train.log"; }

  /// Throws InputError, naming `source`, if the task cannot use a state.
  using CheckState = std::function<void(const RunState&, const std::string& source)>;

  /// The newest state that is whole and passes `check`, or none if the run ended before it saved
  /// one. Throws InputError.
  std::optional<RunState> load_state(const CheckState& check);

  /// Creates the folder and opens its files. Rows of metrics later than `progress` are dropped.
  /// `saved_config` is the config stored in the resumed state.
  void open(std::string config, const Progress& progress, const std::string& saved_config);

  void record(const Metrics& metrics);

  void save_model(const std::filesystem::path& file, std::string_view bytes) const;
  /// Saves the state, and keeps the previous one as a fallback.
  void save_state(RunState state) const;

 private:
  std::filesystem::path state_file() const { return path_ / "state.safetensors"; }
  std::filesystem::path previous_state_file() const { return path_ / "state.previous.safetensors"; }

  bool holds_a_run() const;
  void claim();

  std::filesystem::path path_;
  Log log_;
  std::string config_;
  bool resume_;
  bool writer_;
  bool state_is_damaged_ = false;
  std::optional<data::FileLock> lock_;
  std::ofstream metrics_;
  std::optional<EventFile> events_;
};

}  // namespace crnn::model
