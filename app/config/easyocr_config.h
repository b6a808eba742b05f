#pragma once

#include "app/config/config.h"
#include "model/easyocr/options.h"

namespace crnn::app {

/// The run that EasyOCR's trainer would make of these options, less its faults. Logs each key that
/// is not honoured and each deliberate difference. Throws InputError for another kind of network.
Config config_from_easyocr(model::EasyOcrOptions options, const std::string& source,
                           const model::Host& host = {});

}  // namespace crnn::app
