#pragma once

#include "model/backends/torch/forward.h"

namespace crnn::model {

/// The convolutional part of `forward`, which returns `NetworkOutput::features`. It converts
/// `widths` in place from pixels to frames.
at::Tensor extract_features(const Network& network, const Tensors& tensors,
                            const at::Tensor& images, std::span<int> widths,
                            const ForwardOptions& options);

}  // namespace crnn::model
