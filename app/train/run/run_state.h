#pragma once

#include <string_view>

#include "app/train/plan/progress.h"
#include "app/train/run/teacher.h"
#include "model/model.h"

namespace crnn::app {

/// All that `--resume` needs. A batch is a function of the seed and the step, so the data's order
/// and augmentation have no state of their own.
struct RunState {
  model::ModelSpec spec;
  model::Weights weights;  ///< Training layers included.
  model::Weights optimizer;
  Progress progress;
  std::string config = {};  ///< In native YAML. Empty in a state of an early release.
  Teacher teacher = {};
};

std::string encode_state(const RunState& state);

/// Throws InputError, naming `source`, unless the state is whole.
RunState parse_state(std::string_view bytes, const std::string& source);

}  // namespace crnn::app
