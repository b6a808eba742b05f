#pragma once

#include <string>
#include <string_view>

#include "model/graph/weights.h"

namespace crnn::model {

/// Whether `bytes` start like either container that `torch.save` writes.
bool looks_like_pth(std::string_view bytes);

/// The weights of a PyTorch checkpoint as fp32, without `module.` and `num_batches_tracked`.
///
/// Safe on any bytes: nothing is executed, and memory is bounded by their size. Throws InputError,
/// naming `source`. docs/reference/easyocr.md lists what is read and what is refused.
Weights parse_pth(std::string_view bytes, const std::string& source);

}  // namespace crnn::model
