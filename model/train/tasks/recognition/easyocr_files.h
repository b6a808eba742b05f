#pragma once

#include "model/evaluate/evaluate.h"
#include "model/train/callbacks.h"
#include "model/train/tasks/recognition/plan.h"
#include "model/train/tasks/recognition/state.h"

namespace crnn::model {

/// The files that EasyOCR's trainer leaves in a run's folder, for the scripts that expect them.
/// Its logs are appended to, and a checkpoint is copied aside before it is replaced.
class EasyOcrFiles {
 public:
  static constexpr int kCheckpointInterval = 10'000;

  EasyOcrFiles(std::filesystem::path folder, Log log)
      : folder_(std::move(folder)), log_(std::move(log)) {}

  /// At the start of a new run, appends `opt_entry` to opt.txt and a summary of the data to
  /// log_dataset.txt.
  void begin(const RecognitionPlan& plan, const std::string& opt_entry) const;

  /// After a validation, appends to log_train.txt. If the scores beat `bests`, it updates them and
  /// writes best_accuracy.pth or best_norm_ED.pth.
  void record(const Weights& weights, const Evaluation& evaluation, const Metrics& metrics,
              EasyOcrBests& bests) const;

  /// Resets `bests` when their scores are no longer comparable, and keeps backups of the two
  /// checkpoints.
  void forget_bests(EasyOcrBests& bests) const;
  /// Writes iter_N.pth, where N is the step.
  void save_checkpoint(const Weights& weights, std::int64_t step) const;

 private:
  void append(const char* name, const std::string& text) const;

  std::filesystem::path folder_;
  Log log_;
};

}  // namespace crnn::model
