#pragma once

#include "model/train/tasks/recognition/easyocr_files.h"
#include "model/train/tasks/recognition/label_screen.h"
#include "model/train/tasks/recognition/self_training.h"
#include "model/train/tasks/recognition/stall_watch.h"
#include "model/train/trainer.h"

namespace crnn::model {

/// Learning to turn a line's image into its text, with CTC.
class RecognitionTask final : public Task {
 public:
  /// `plan` must outlive it. `easyocr_files` is unset unless this rank is to write them.
  RecognitionTask(const RecognitionPlan& plan, RecognitionState state,
                  std::optional<EasyOcrFiles> easyocr_files, Log log);

  Network network() const override { return network_of(plan_.data.spec.architecture); }
  std::shared_ptr<const Loss> loss() const override;

  BatchMaker batches(std::int64_t step, const Weights& weights) override;
  bool batches_change(std::int64_t step) const override {
    return screen_.is_due(step) || self_training_.round_due(step);
  }

  Validation validate(const Weights& weights) override;
  NamedValues estimate(const Weights& weights) override;
  std::string error_name() const override { return "CER"; }

  std::string encode_model(const Weights& weights) const override;
  Weights parse_model(std::string_view bytes, const std::string& source) const override;
  TensorFile state() const override;

  void after_step(std::int64_t step, const std::function<Weights()>& weights) override;
  void after_metrics(const Metrics& metrics) override;
  void forget_scores() override;

  /// Call it once the run is over. Gives the readings of the validation lines by the best model, or
  /// by the last one if that then has its final fit. Nothing if the caller stops it.
  std::optional<Evaluation> finish(const TrainingResult& result, RunFolder& folder,
                                   const Callbacks& callbacks);

 private:
  Evaluation evaluate(const Model& model) const;
  Evaluation evaluate_best(const TrainingResult& result) const;
  void report(const Evaluation& evaluation, const RunFolder& folder) const;

  const RecognitionPlan& plan_;
  Log log_;
  data::SplitUnit split_unit_;
  LabelScreen screen_;
  SelfTraining self_training_;
  std::optional<EasyOcrFiles> easyocr_files_;
  EasyOcrBests easyocr_bests_;
  StallWatch stall_watch_;
  Weights validated_weights_;
  Evaluation latest_;
  std::optional<Evaluation> best_;  ///< Unset if the best model is from before the run was resumed.
};

}  // namespace crnn::model
