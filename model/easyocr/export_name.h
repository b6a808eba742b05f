#pragma once

#include <string>

namespace crnn::model {

/// Throws InputError unless `easyocr.Reader(recog_network=name)` would load our files.
void check_easyocr_name(const std::string& name);

}  // namespace crnn::model
