#pragma once

#include "app/config/config.h"
#include "model/model.h"

namespace crnn::app {

/// A run's entry for `opt.txt`, in EasyOCR's keys and then in native ones for what those cannot
/// say. It reads back as `config`, with the model's keys set from `spec`. The batch size and the
/// rate must be set.
std::string easyocr_dump(Config config, const model::ModelSpec& spec, const std::string& name);

}  // namespace crnn::app
