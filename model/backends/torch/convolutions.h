#pragma once

#include "model/backends/torch/forward.h"

namespace crnn::model {

/// Takes what `forward` takes, gives its `features`, and turns `widths` into frames.
at::Tensor extract_features(const Network& network, const Tensors& tensors,
                            const at::Tensor& images, std::span<int> widths,
                            const ForwardOptions& options);

}  // namespace crnn::model
