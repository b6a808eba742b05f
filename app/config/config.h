#pragma once

#include "model/train/options.h"

namespace crnn::app {

/// A config of either dialect becomes the options of the training library.
using Config = model::TrainingOptions;

}  // namespace crnn::app
