#pragma once

#include "data/batching/sampler.h"
#include "data/dataset/dataset.h"

// These take the samples out of `data`, and make sources of them that give lines.

namespace crnn::data {

struct RenderOptions {
  TextSettings text;
  int height = 32;
  std::uint64_t seed = 0;
  int default_reuse = 1;  ///< For an endless source that does not set `reuse`.
};

std::vector<WeightedSource> open_training_sources(Dataset& data, const RenderOptions& options);
Sources open_validation_sources(Dataset& data, const RenderOptions& options);

}  // namespace crnn::data
