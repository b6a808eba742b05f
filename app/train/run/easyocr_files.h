#pragma once

#include "app/eval/evaluate.h"
#include "app/train/plan/plan.h"
#include "app/train/run/run_folder.h"

namespace crnn::app {

/// The files that EasyOCR's trainer leaves in a run's folder, for the scripts that expect them.
/// Its logs are appended to, and a checkpoint is copied aside before it is replaced.
class EasyOcrFiles {
 public:
  static constexpr int kCheckpointInterval = 10'000;

  explicit EasyOcrFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// opt.txt and log_dataset.txt, at the start of a new run.
  void begin(const TrainingPlan& plan) const;

  /// log_train.txt, best_accuracy.pth and best_norm_ED.pth. Updates those two bests in `progress`.
  void record(const model::Model& model, const Evaluation& evaluation, std::optional<double> loss,
              Progress& progress) const;

  /// For when their scores no longer hold. The two checkpoints are kept aside.
  void forget_bests(Progress& progress) const;
  /// iter_N.pth
  void save_checkpoint(const model::Model& model, std::int64_t step) const;

 private:
  void append(const char* name, const std::string& text) const;

  std::filesystem::path folder_;
};

}  // namespace crnn::app
