#pragma once

#include "model/evaluate/evaluate.h"
#include "model/train/trainer.h"

namespace crnn::model {

/// How a run is launched, as opposed to what it learns.
struct Launch {
  bool resume = false;
  std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>();
  /// Gives the text of config.yaml. The caller owns the config's syntax. If unset, the file is
  /// empty.
  std::function<std::string(const TrainingOptions&)> write_config = {};
  /// Gives the text of an entry of EasyOCR's opt.txt, for the run called `name`. The options have
  /// their batch size, learning rate and weight decay set.
  std::function<std::string(const TrainingOptions&, const ModelSpec&, const std::string& name)>
      write_opt_entry = {};
};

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
