#pragma once

#include "app/predict/evaluate.h"
#include "app/train/run_data.h"
#include "app/train/run_folder.h"

namespace crnn {

/// The files that EasyOCR's trainer leaves in a run's folder, for the scripts that expect them.
/// Its logs are appended to, and a checkpoint is copied aside before it is replaced.
class EasyOcrFiles {
 public:
  static constexpr int kCheckpointInterval = 10'000;

  explicit EasyOcrFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// opt.txt and log_dataset.txt, at the start of a new run.
  void begin(const Config& config, const RunData& data, int batch_size, double lr) const;

  /// log_train.txt, best_accuracy.pth and best_norm_ED.pth. Updates those two bests in `progress`.
  void record(const Model& model, const Evaluation& evaluation, std::optional<double> loss,
              Progress& progress) const;

  /// iter_N.pth
  void save_checkpoint(const Model& model, std::int64_t step) const;

 private:
  void append(const char* name, const std::string& text) const;

  std::filesystem::path folder_;
};

}  // namespace crnn
