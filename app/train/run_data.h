#pragma once

#include "app/config/config.h"
#include "app/predict/evaluate.h"
#include "data/batching/sampler.h"

namespace crnn {

struct RunData {
  ModelSpec spec;  ///< Complete, now that the labels are known.
  std::vector<WeightedSource> train;
  Sources val;
  std::size_t rejected = 0;
  std::size_t overlap = 0;  ///< Validation images that are also trained on.
  /// Of the samples' images and labels, and of the words to be rendered. Paths play no part.
  std::uint64_t fingerprint = 0;
};

/// Finds, reads and checks every sample before the first step, and reports those left out.
/// `spec` is from `choose_spec`, and `base` is what it started from. Throws InputError.
RunData load_run_data(const Config& config, ModelSpec spec, const ModelSpec* base, int threads);

}  // namespace crnn
