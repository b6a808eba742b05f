#pragma once

#include <filesystem>
#include <fstream>

#include "app/config/config.h"
#include "data/text/metrics.h"
#include "model/model.h"

namespace crnn {

/// How far a run has come.
struct Progress {
  std::int64_t step = 0;
  double seconds = 0;
  int batch_size = 0;
  std::int64_t skipped_steps = 0;
  std::int64_t infeasible_lines = 0;

  std::int64_t validated_step = -1;  ///< Of the last validation; -1 before the first.
  double validated_seconds = 0;
  double validation_duration = 0;
  double last_cer = -1;
  double base_cer = -1;  ///< At step 0 of a fine-tune; otherwise -1.
  double best_cer = -1;
  std::int64_t best_step = -1;
  int validations_since_best = 0;
  double best_accuracy = -1;
  double best_norm_ed = -1;
};

/// All that `--resume` needs.
struct RunState {
  ModelSpec spec;
  Weights weights;  ///< Scaffold included.
  Weights optimizer;
  Progress progress;
};

/// The files of one run. docs/formats.md describes them.
class RunFolder {
 public:
  /// The folder that the config names, or else a new one under runs/ (on resuming, the newest
  /// there). Throws InputError if it holds a run and `resume` is false, or the other way round.
  RunFolder(const Config& config, bool resume);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path best_model() const { return path_ / "best.safetensors"; }
  std::filesystem::path last_model() const { return path_ / "last.safetensors"; }
  std::filesystem::path config_file() const { return path_ / "config.yaml"; }

  /// Creates the folder and starts its files. Metrics past `step` are from a run that was cut off.
  void open(Config config, std::optional<std::int64_t> resumed_step);

  /// `loss` is unset before the first step.
  void record(const Progress& progress, std::optional<double> loss, double lr,
              const Scores* scores);

  void save_state(const RunState& state) const;
  RunState load_state() const;

 private:
  std::filesystem::path state_file() const { return path_ / "state.safetensors"; }

  std::filesystem::path path_;
  std::ofstream metrics_;
};

/// Copies a file that is about to be replaced to a free name beside it, and says so.
void keep_earlier_file(const std::filesystem::path& file);

}  // namespace crnn
