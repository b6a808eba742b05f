#pragma once

#include <optional>
#include <span>

#include "app/config/config.h"
#include "app/predict/open_model.h"
#include "app/runtime/compute.h"
#include "data/batching/sampler.h"

namespace crnn {

/// Fresh weights with their scaffold, or the base's with a head for `spec`'s charset. `survey` is a
/// fair sample of the training lines. Logs what became of the head.
Weights starting_weights(const Config& config, const ModelSpec& spec,
                         std::optional<OpenedModel> base, std::span<const Draw> survey,
                         const Compute& compute);

}  // namespace crnn
