#pragma once

#include "model/backends/torch/forward.h"

namespace crnn::model {

/// The network up to its mean over height. Takes what `forward` takes, gives fp32
/// [frames, lines, channels], and turns `widths` into frames.
at::Tensor extract_features(const Network& network, const Tensors& tensors,
                            const at::Tensor& images, std::span<int> widths,
                            const ForwardOptions& options);

}  // namespace crnn::model
