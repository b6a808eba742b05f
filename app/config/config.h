#pragma once

#include "model/train/options.h"

namespace crnn::app {

/// Native and EasyOCR configs are both parsed into the training library's options.
using Config = model::TrainingOptions;

}  // namespace crnn::app
