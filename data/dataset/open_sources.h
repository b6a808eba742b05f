#pragma once

#include "data/dataset/dataset.h"
#include "data/dataset/sampler.h"
#include "data/text/charset.h"

// These functions move the samples out of `data` and into sources of lines.

namespace crnn::data {

struct RenderOptions {
  TextSettings text;
  Preprocessing preprocessing;
  std::uint64_t seed = 0;
  int default_reuse = 1;          ///< For an endless source that does not set `reuse`.
  std::vector<Image> crops = {};  ///< Real lines. Fonts that resemble them are favoured.
  int threads = 1;
  Log log = {};
};

std::vector<WeightedSource> open_training_sources(Dataset& data, const RenderOptions& options);
Sources open_validation_sources(Dataset& data, const RenderOptions& options);
/// Returns null if there are no unlabelled lines.
std::shared_ptr<const Source> open_unlabelled_source(Dataset& data);

/// An endless source of lines rendered from the words of the training labels, and about as long as
/// those labels. It leaves `data` unchanged. Throws InputError if no font can draw the words.
std::shared_ptr<const Source> open_rendered_labels(const Dataset& data, SynthSettings settings,
                                                   const Charset& charset,
                                                   const RenderOptions& options);

}  // namespace crnn::data
