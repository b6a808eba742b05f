#pragma once

#include "model/io/pth/tensor.h"

namespace crnn::model::pth {

/// Reads every weight of the one state dict that `root` is or wraps. Throws InputError if there is
/// none or more than one.
Weights read_state_dict(const Value& root, const StorageBytes& storage_bytes, Budget& budget);

}  // namespace crnn::model::pth
