#pragma once

#include <set>

#include "data/dataset/split_unit.h"
#include "model/model.h"
#include "model/train/run_state.h"

namespace crnn::model {

/// The model that labels a run's unlabelled lines: a moving average of the one in training.
struct Teacher {
  Weights weights;        ///< Without training layers. Empty before the first round.
  std::int64_t step = 0;  ///< The step of its last update, which began the current round.
};

/// The scores behind the two best checkpoints that EasyOCR's trainer keeps.
struct EasyOcrBests {
  double accuracy = -1;
  double norm_ed = -1;
};

/// The training lines that are left out for now, since their labels do not fit them.
struct Screening {
  std::int64_t step = -1;               ///< When they were last read.
  std::set<std::string> left_out = {};  ///< Their names.
};

/// Recognition's own part of a saved run.
struct RecognitionState {
  ModelSpec spec = {};
  data::SplitUnit split_unit = data::SplitUnit::page;
  Teacher teacher = {};
  EasyOcrBests easyocr_bests = {};
  Screening screening = {};
};

TensorFile to_task_state(const RecognitionState& state);

/// Also checks the run's weights. Throws InputError, naming `source`.
RecognitionState recognition_state_of(const RunState& run, const std::string& source);

}  // namespace crnn::model
