#pragma once

#include "model/evaluate/line_f1.h"
#include "model/train/launch.h"
#include "model/train/tasks/lines/marked_pages.h"
#include "model/train/trainer.h"

namespace crnn::model {

struct FinderResult : TrainingResult {
  std::vector<ScoredPage> pages;  ///< By the best model. Empty if the run was stopped.
};

/// Trains a line finder on pages of ALTO or PAGE. Any InputError is thrown before the run's folder
/// is touched.
FinderResult train_finder(const TrainingOptions& options, const Launch& launch = {},
                          const Callbacks& callbacks = {});

}  // namespace crnn::model
