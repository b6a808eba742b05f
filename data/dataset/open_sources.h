#pragma once

#include "data/dataset/dataset.h"
#include "data/dataset/sampler.h"
#include "data/text/charset.h"

// These take the samples out of `data`, and make sources of them that give lines.

namespace crnn::data {

struct RenderOptions {
  TextSettings text;
  Preprocessing preprocessing;
  std::uint64_t seed = 0;
  int default_reuse = 1;          ///< For an endless source that does not set `reuse`.
  std::vector<Image> crops = {};  ///< Real lines, whose like the fonts should be.
  int threads = 1;
  Log log = {};
};

std::vector<WeightedSource> open_training_sources(Dataset& data, const RenderOptions& options);
Sources open_validation_sources(Dataset& data, const RenderOptions& options);
/// Null if there are no such lines.
std::shared_ptr<const Source> open_unlabelled_source(Dataset& data);

/// Endless lines from the words of the training labels, about as long as those. It takes nothing
/// out of `data`. Throws InputError if no font can draw them.
std::shared_ptr<const Source> open_rendered_labels(const Dataset& data, SynthSettings settings,
                                                   const Charset& charset,
                                                   const RenderOptions& options);

}  // namespace crnn::data
