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

  /// opt.txt, which gets `opt_entry`, and log_dataset.txt, at the start of a new run.
  void begin(const RecognitionPlan& plan, const std::string& opt_entry) const;

  /// log_train.txt, best_accuracy.pth and best_norm_ED.pth. Updates `bests`.
  void record(const Weights& weights, const Evaluation& evaluation, const Metrics& metrics,
              EasyOcrBests& bests) const;

  /// For when their scores no longer hold. The two checkpoints are kept aside.
  void forget_bests(EasyOcrBests& bests) const;
  /// iter_N.pth
  void save_checkpoint(const Weights& weights, std::int64_t step) const;

 private:
  void append(const char* name, const std::string& text) const;

  std::filesystem::path folder_;
  Log log_;
};

}  // namespace crnn::model
