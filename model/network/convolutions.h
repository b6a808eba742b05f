#pragma once

#include "model/network/network.h"

namespace crnn {

/// The network up to its mean over height. Takes what `run_network` takes, gives fp32
/// [frames, lines, channels], and turns `widths` into frames.
at::Tensor extract_features(const Architecture& architecture, const Tensors& tensors,
                            const at::Tensor& images, std::span<int> widths,
                            const ForwardOptions& options);

/// Adds the forms of the convolutions' weights that a CPU would otherwise work out for each line.
/// The weights must not change afterwards.
Tensors prepared_for_reading(const Architecture& architecture, Tensors tensors);

}  // namespace crnn
