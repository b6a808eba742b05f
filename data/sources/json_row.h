#pragma once

#include <nlohmann/json_fwd.hpp>

#include "data/sources/label_row.h"

namespace crnn::data {

/// The image and label of a record such as `{"file_name": "a.png", "text": "A"}`, or of MMOCR's
/// `{"img_path": "a.png", "instances": [{"text": "A"}]}`. Anything else gives a malformed row.
LabelRow row_from_json(const nlohmann::json& record, int line);

}  // namespace crnn::data
