#pragma once

#include "app/config/config.h"
#include "model/easyocr/options.h"

namespace crnn::app {

/// Translates an EasyOCR config into the run that its trainer would do, without that trainer's
/// bugs. Logs each key that is ignored and each deliberate difference. Throws InputError for a
/// network that is not supported.
Config config_from_easyocr(model::EasyOcrOptions options, const std::string& source,
                           const model::Host& host = {});

}  // namespace crnn::app
