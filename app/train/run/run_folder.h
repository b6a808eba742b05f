#pragma once

#include <filesystem>
#include <fstream>

#include "app/config/config.h"
#include "app/train/run/run_state.h"
#include "data/base/file_lock.h"
#include "data/text/metrics.h"

namespace crnn::app {

/// The files of one run. docs/formats.md describes them.
class RunFolder {
 public:
  /// The folder that the config names, or else a new one under runs/ (on resuming, the newest
  /// there). Throws InputError if it holds a run and `resume` is false, or the other way round, or
  /// if a trainer is using it. Unless it is the `writer`, it changes nothing.
  RunFolder(const Config& config, bool resume, bool writer);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path best_model() const { return path_ / "best.safetensors"; }
  std::filesystem::path last_model() const { return path_ / "last.safetensors"; }
  std::filesystem::path config_file() const { return path_ / "config.yaml"; }
  std::filesystem::path metrics_file() const { return path_ / "metrics.jsonl"; }

  /// The newest state that is whole; none if the run ended before it saved one. Throws InputError.
  std::optional<RunState> load_state();

  /// Creates the folder and starts its files. Metrics past `progress` are dropped. `saved_config`
  /// is that of the resumed state.
  void open(Config config, const Progress& progress, const std::string& saved_config);

  /// `loss` is unset before the first step.
  void record(const Progress& progress, std::optional<double> loss, double lr,
              const data::Scores* scores);

  void save_model(const std::filesystem::path& file, const model::Model& model) const;
  /// Keeps the state before it too.
  void save_state(RunState state) const;

 private:
  std::filesystem::path state_file() const { return path_ / "state.safetensors"; }
  std::filesystem::path previous_state_file() const { return path_ / "state.previous.safetensors"; }
  std::filesystem::path log_file() const { return path_ / "train.log"; }
  bool holds_a_run() const;
  void claim();

  std::filesystem::path path_;
  std::string config_;  ///< In native YAML.
  bool resume_;
  bool writer_;
  bool state_is_damaged_ = false;
  std::optional<data::FileLock> lock_;
  std::ofstream metrics_;
};

}  // namespace crnn::app
