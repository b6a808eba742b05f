#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data/image/raster.h"
#include "data/system/log.h"

namespace crnn::model {

/// One validation sample, for people to look at.
struct Example {
  data::Image picture;
  std::vector<std::string> caption;  ///< Its lines.
};

using NamedValues = std::vector<std::pair<std::string, double>>;  ///< Named as in metrics.jsonl.

/// The result of a validation.
struct Score {
  double error = 0;  ///< A fraction. The model with the lowest is the run's best.
  std::size_t samples = 0;
  NamedValues values = {};
  std::string summary = {};  ///< For the log, on one line.
  std::vector<Example> examples = {};
};

/// A row of metrics.jsonl.
struct Metrics {
  std::int64_t step = 0;
  double seconds = 0;
  /// The mean loss since the previous row. Unset before the first step.
  std::optional<double> loss;
  double lr = 0;
  std::optional<Score> score;  ///< Only in the row of a validation.
  bool is_best = false;        ///< Whether that score is the best so far.
  /// Scores on a few of the validation samples, where validations are too far apart for a curve.
  NamedValues estimates = {};
};

struct Status {
  std::int64_t step = 0;
  double fraction = 0;  ///< The fraction of the budget that is spent.
  double loss = 0;
  double seconds_left = 0;
};

struct RunStart {
  std::filesystem::path folder;
  std::filesystem::path log_file;  ///< Where the caller should append its log.
  std::string config;              ///< The text that is now in the folder's config.yaml.
  /// The config that a resumed run was saved with. Empty for a new run.
  std::string earlier_config;
};

/// How a run reports to its caller, and how the caller stops it. Any of them may be left unset.
/// All but `log` are called on the caller's own thread.
struct Callbacks {
  Log log = {};
  /// Called once everything has been checked and the folder is ready, before the first step.
  std::function<void(const RunStart&)> started = {};
  /// Called only on rank 0, at most every `progress_seconds`. Each call makes the host wait for the
  /// GPU.
  std::function<void(const Status&)> progress = {};
  double progress_seconds = 1;
  std::function<void(const Metrics&)> metrics = {};
  /// Polled between steps. Once it returns true on any rank, the run is saved and ends.
  std::function<bool()> stop = {};
};

}  // namespace crnn::model
