#pragma once

#include "app/config/config.h"
#include "model/model.h"

namespace crnn::app {

/// A run's entry for `opt.txt`: EasyOCR's keys, and then native keys for the settings that those
/// cannot express. Parsing it gives `config` again, with the model's keys set from `spec`. The
/// batch size and the learning rate must be set.
std::string easyocr_dump(Config config, const model::ModelSpec& spec, const std::string& name);

}  // namespace crnn::app
