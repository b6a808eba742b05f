#pragma once

#include <cstdint>

#include "model/weights.h"

namespace crnn::app {

/// The model that labels a run's unlabelled lines: a running mean of the one in training.
struct Teacher {
  model::Weights weights;  ///< Without training layers. Empty before the first round.
  std::int64_t step = 0;   ///< At which it last moved, and the present round began.
};

}  // namespace crnn::app
