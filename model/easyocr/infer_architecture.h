#pragma once

#include <string>

#include "model/families/table.h"

namespace crnn::model {

/// The network that has exactly these tensors. Throws InputError, naming `source`, if none does.
Architecture infer_architecture(const Weights& weights, const std::string& source);

}  // namespace crnn::model
