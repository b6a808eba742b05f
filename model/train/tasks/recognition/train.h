#pragma once

#include "model/evaluate/evaluate.h"
#include "model/train/launch.h"
#include "model/train/trainer.h"

namespace crnn::model {

struct RecognitionResult : TrainingResult {
  ModelSpec spec;
  data::Sources validation_lines;
  /// The best model's results on those lines. Empty if the run was stopped.
  Evaluation evaluation;
};

/// Checks everything that can be checked, and then trains a recogniser. Any InputError is thrown
/// before the run's folder is touched.
RecognitionResult train_recognizer(const TrainingOptions& asked, const Launch& launch = {},
                                   const Callbacks& callbacks = {});

}  // namespace crnn::model
