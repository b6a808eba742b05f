#pragma once

#include <string>

#include "model/architecture.h"

namespace crnn {

/// The network that has exactly these tensors. Throws InputError, naming `source`, if none does.
Architecture infer_architecture(const Weights& weights, const std::string& source);

}  // namespace crnn
