#pragma once

#include "model/io/safetensors.h"
#include "model/train/progress.h"

namespace crnn::model {

/// All that resuming needs. A batch is a function of the seed and the step, so the data's order and
/// augmentation have no state of their own.
struct RunState {
  Weights weights;  ///< Training layers included.
  Weights optimizer;
  Progress progress;
  std::string start;   ///< The model that the run began from, or empty for random weights.
  std::string config;  ///< The text of config.yaml. Empty in states from the first release.
  TensorFile task;
};

std::string encode_state(const RunState& state);

/// Throws InputError, naming `source`, if the state is damaged. Checking the tensors against the
/// network is left to the task.
RunState parse_state(std::string_view bytes, const std::string& source);

}  // namespace crnn::model
